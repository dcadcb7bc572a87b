package java.util;

import java.io.Serializable;

/**
 * The 48-bit linear congruential generator that the API specifies. Threads that share one may draw
 * the same value.
 */
public class Random implements java.util.random.RandomGenerator, Serializable {
    private static final long MULTIPLIER = 0x5deece66dL;
    private static final long INCREMENT = 11;
    private static final int STATE_BITS = 48;
    private static final long MASK = (1L << STATE_BITS) - 1;
    private long state;
    private double spareGaussian;
    private boolean hasSpareGaussian;

    public Random() { this(SplittableRandom.freshSeed()); }

    public Random(long seed) { setSeed(seed); }

    public void setSeed(long seed) {
        state = (seed ^ MULTIPLIER) & MASK;
        hasSpareGaussian = false;
    }

    public int nextInt() { return next(32); }

    public int nextInt(int bound) {
        if (bound <= 0)
            throw new IllegalArgumentException("bound must be positive");
        if ((bound & bound - 1) == 0)
            return (int) ((long) bound * next(31) >> 31);
        while (true) {
            int bits = next(31);
            int value = bits % bound;
            if (bits - value + bound - 1 >= 0)
                return value;
        }
    }

    public long nextLong() { return ((long) next(32) << 32) + next(32); }

    public boolean nextBoolean() { return next(1) != 0; }

    public float nextFloat() { return next(24) * 0x1p-24f; }

    public double nextDouble() { return (((long) next(26) << 27) + next(27)) * 0x1p-53; }

    public void nextBytes(byte[] bytes) {
        int bits = 0;
        for (int i = 0; i < bytes.length; i++) {
            bits = i % Integer.BYTES == 0 ? nextInt() : bits >> Byte.SIZE;
            bytes[i] = (byte) bits;
        }
    }

    /** Marsaglia's polar method, which yields two values at a time. */
    public double nextGaussian() {
        hasSpareGaussian = !hasSpareGaussian;
        if (!hasSpareGaussian)
            return spareGaussian;
        while (true) {
            double x = 2 * nextDouble() - 1;
            double y = 2 * nextDouble() - 1;
            double square = x * x + y * y;
            if (square < 1 && square != 0) {
                double scale = Math.sqrt(-2 * Math.log(square) / square);
                spareGaussian = y * scale;
                return x * scale;
            }
        }
    }

    protected int next(int bits) {
        long advanced = state * MULTIPLIER + INCREMENT & MASK;
        state = advanced;
        return (int) (advanced >>> STATE_BITS - bits);
    }
}
