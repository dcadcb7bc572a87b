/** Every arithmetic, comparison and conversion instruction, on the values at the edges. */
public class Arithmetic extends Show {
    static final int[] INTS = {
            0, 1, -1, 2, 7, -7, 31, 32, 33, 255, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {
            0, 1, -1, 7, -7, 63, 64, 65, 1L << 32, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REALS = {0.0, -0.0, 1, -1.5, 0.1, 2.5, 3e9, -3e9, 1e19, 1e-45,
            Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0};
    static long digest;

    public static void main(String[] args) {
        for (int a : INTS) {
            for (int b : INTS)
                ints(a, b);
            show(a, digest, (byte) a, (short) a, (int) (char) a, (float) a, (double) a, -a, ~a,
                    a / 7, a % 7, a / -1, a / 8, a % 8, a * 9);
        }
        for (long a : LONGS) {
            for (long b : LONGS)
                longs(a, b);
            show(a, digest, (int) a, (float) a, (double) a, -a, ~a, a / 10, a % 10, a / -1, a / 16,
                    a % 16);
        }
        for (double a : REALS) {
            for (double b : REALS) {
                doubles(a, b);
                floats((float) a, (float) b);
            }
            float f = (float) a;
            show(a, digest, (int) a, (long) a, f, (int) f, (long) f, (byte) a, (int) (char) a, -a,
                    -f);
        }
        attempt(() -> 1 / INTS[0]);
        attempt(() -> 1 % INTS[0]);
        attempt(() -> 1 / LONGS[0]);
        attempt(() -> 1 % LONGS[0]);
        compoundAssignments();
    }

    static void mix(long... values) {
        for (long value : values)
            digest = digest * 1_000_003 + value;
    }

    static int bits(boolean... flags) {
        int all = 0;
        for (boolean flag : flags)
            all = 2 * all + (flag ? 1 : 0);
        return all;
    }

    static void ints(int a, int b) {
        mix(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, b == 0 ? 0 : a / b,
                b == 0 ? 0 : a % b, bits(a<b, a <= b, a == b, a != b, a> b, a >= b));
    }

    static void longs(long a, long b) {
        mix(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, b == 0 ? 0 : a / b,
                b == 0 ? 0 : a % b, bits(a<b, a <= b, a == b, a != b, a> b, a >= b));
    }

    static void doubles(double a, double b) {
        for (double result :
                new double[] {a + b, a - b, a * b, a / b, a % b, Math.min(a, b), Math.max(a, b)})
            mix(Double.doubleToLongBits(result));
        mix(bits(a<b, a <= b, a == b, a != b, a> b, a >= b, !(a < b), !(a >= b)));
    }

    static void floats(float a, float b) {
        for (float result :
                new float[] {a + b, a - b, a * b, a / b, a % b, Math.min(a, b), Math.max(a, b)})
            mix(Float.floatToIntBits(result));
        mix(bits(a<b, a <= b, a == b, a != b, a> b, a >= b, !(a < b), !(a >= b)));
    }

    /** These need every form of dup, and the wide form of iinc. */
    static void compoundAssignments() {
        byte[] bytes = {100};
        char[] chars = {'a'};
        short[] shorts = {-1};
        long[] longs = {5};
        double[] doubles = {1};
        Arithmetic object = new Arithmetic();
        int i = 1;
        i += 40_000;
        i -= 200;
        show(bytes[0] += 100, chars[0]++, ++chars[0], shorts[0] >>>= 4, longs[0]++, longs[0] <<= 40,
                doubles[0] /= 3, object.wide++, object.narrow *= 2.5, digest = 3, i++ + ++i);
    }
    long wide = 1L << 40;
    int narrow = 3;
}
