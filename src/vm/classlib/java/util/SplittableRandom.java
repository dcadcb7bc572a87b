package java.util;

/** The SplitMix64 generator of Steele, Lea and Flood. */
public final class SplittableRandom implements java.util.random.RandomGenerator {
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;
    private static long lastFreshSeed;
    private long state;

    public SplittableRandom() { this(freshSeed()); }

    public SplittableRandom(long seed) { state = seed; }

    public long nextLong() {
        state += GOLDEN_GAMMA;
        return mix(state);
    }

    public int nextInt() {
        state += GOLDEN_GAMMA;
        long bits = (state ^ state >>> 33) * 0x62a9d9ed799705f5L;
        return (int) ((bits ^ bits >>> 28) * 0xcb24d0a5c88c35b3L >>> 32);
    }

    /** The new generator is independent of this one, but its sequence is not the JDK's. */
    public SplittableRandom split() { return new SplittableRandom(nextLong() ^ mix(nextLong())); }

    static synchronized long freshSeed() {
        lastFreshSeed = mix(lastFreshSeed + GOLDEN_GAMMA + System.nanoTime());
        return lastFreshSeed;
    }

    private static long mix(long value) {
        long bits = (value ^ value >>> 30) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
        return bits ^ bits >>> 31;
    }
}
