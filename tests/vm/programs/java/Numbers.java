import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** The boxes, Math, Random, and the text of numbers. */
public class Numbers extends Show {
    public static void main(String[] args) {
        integers();
        parsing();
        floats();
        math();
        random();
    }

    static void integers() {
        for (long l : new long[] {0, 1, -1, 10, 999_999_999_999L, 0x123456789abcdef0L,
                     Long.MIN_VALUE, Long.MAX_VALUE}) {
            int i = (int) (l ^ l >> 33);
            show(l, Long.toString(l, 36), Long.toHexString(l), Long.toUnsignedString(l),
                    Long.hashCode(l), Long.bitCount(l), Long.numberOfLeadingZeros(l),
                    Long.numberOfTrailingZeros(l), Long.highestOneBit(l), Long.reverse(l),
                    Long.reverseBytes(l), Long.rotateLeft(l, 7), Long.divideUnsigned(l, 7),
                    Long.remainderUnsigned(l, -3), Math.multiplyHigh(l, l - 5),
                    Math.floorMod(l, -7), Math.floorDiv(l, 7));
            show(i, Integer.toBinaryString(i), Integer.toOctalString(i), Integer.toString(i, 3),
                    Integer.bitCount(i), Integer.numberOfLeadingZeros(i),
                    Integer.numberOfTrailingZeros(i), Integer.highestOneBit(i), Integer.reverse(i),
                    Integer.reverseBytes(i), Integer.rotateRight(i, 5),
                    Integer.divideUnsigned(i, 10), Integer.compareUnsigned(i, 5),
                    Short.reverseBytes((short) i), Byte.toUnsignedInt((byte) i));
            attempt(() -> Math.multiplyExact(l, 3));
            attempt(() -> Math.addExact(l, l));
            attempt(() -> Math.subtractExact(-2, l));
            attempt(() -> Math.toIntExact(l));
        }
        show(Integer.valueOf(127) == Integer.valueOf(127), Long.valueOf(-128) == Long.valueOf(-128),
                Integer.valueOf(1).equals(1L), Boolean.hashCode(true), Boolean.parseBoolean("TRUE"),
                Double.valueOf(0.0).equals(-0.0), Double.valueOf(Double.NaN).compareTo(1 / 0.0),
                Double.hashCode(1.5), Float.hashCode(1.5f));
    }

    static void parsing() {
        for (String text : Arrays.asList("+12", "-2147483648", "2147483648", "-9223372036854775809",
                     "", "-", " 1", "1_0", "0x1F", "-010", "200", null)) {
            attempt(() -> Integer.parseInt(text));
            attempt(() -> Long.parseLong(text, 16));
            attempt(() -> Byte.parseByte(text));
            refused(() -> show(Integer.decode(text)));
            refused(() -> show(Integer.parseUnsignedInt(text)));
        }
        for (String text : List.of("1", " -1.5e3 ", ".5", "5.", ".", "1e", "1e400", "4.9e-324",
                     "2.5f", "1d", "0x1.8p1", "0x1", "NaN", "-Infinity", "inf", "1,5", "",
                     "1.00000017881393421514957253748434595763683319091796875001"))
            attempt(() -> Double.parseDouble(text) + " " + Float.parseFloat(text));
    }

    static void floats() {
        show(1e7, 9999999.0, 1e-3, 9.9e-4, 100.0, 1e21, 2e-3, 0.1 + 0.2, 1.0f / 3, 1e10f,
                (double) 0.1f, Double.MIN_VALUE, Float.MIN_VALUE, Float.MIN_NORMAL,
                Double.MIN_NORMAL, Float.MAX_VALUE, (float) Integer.MAX_VALUE,
                (double) Long.MAX_VALUE, 0x1p62, 0x1p-44, 1e23, 2e23);
        show(Double.toHexString(-1.5), Double.toHexString(Double.MIN_VALUE), Double.toHexString(0),
                Float.toHexString(0.1f), Float.toHexString(Float.MIN_VALUE));
        Random random = new Random(7);
        for (int i = 0; i < scaled(2000); i++)
            show(Double.longBitsToDouble(random.nextLong()), random.nextDouble(),
                    random.nextFloat(), random.nextInt() / 1000.0, (double) random.nextLong(),
                    (float) random.nextInt(), Float.intBitsToFloat(random.nextInt(0x6000_0000)));
    }

    static void math() {
        for (double x : new double[] {0, -0.0, 0.49999999999999994, 0.5, -0.5, 2.5, -2.6, 1e18,
                     -1e300, Double.MAX_VALUE, Double.NaN, 1 / 0.0})
            show(x, Math.round(x), Math.round((float) x), Math.floor(x), Math.ceil(x), Math.rint(x),
                    Math.abs(x), Math.signum(x), Math.sqrt(x), Math.ulp(x), Math.nextUp(x),
                    Math.nextDown((float) x), Math.getExponent(x), Math.copySign(3, x),
                    Math.pow(1, x), Math.toRadians(x), Math.IEEEremainder(x, 2));
        for (double x = 0.25; x < 9; x *= 3)
            System.out.printf("%.12f %.12f %.12f %.12f %.12f %.12f %.12f %.12f%n", Math.sin(x),
                    Math.tan(x), Math.exp(x), Math.log(x), Math.cbrt(x), Math.atan2(x, -1),
                    StrictMath.pow(x, 1.7), Math.hypot(x, 2));
        show(Math.pow(2, 10), Math.pow(10, 15), Math.log10(1000), Math.fma(0.1, 10, -1),
                Math.toDegrees(Math.PI));
    }

    static void random() {
        Random r = new Random(42);
        byte[] bytes = new byte[7];
        r.nextBytes(bytes);
        show(bytes, r.nextInt(), r.nextInt(10), r.nextInt(64), r.nextInt((1 << 30) + 1),
                r.nextLong(), r.nextBoolean(), r.nextFloat(), r.nextDouble(),
                (float) r.nextGaussian(), (float) r.nextGaussian(), r.nextInt(-5, 5),
                r.nextInt(0, 8), r.nextInt(-2_000_000_000, 2_000_000_000), r.nextLong(1000),
                r.nextDouble(2, 3), r.nextFloat(5), r.ints(4, 0, 100).toArray(),
                r.doubles(2).toArray(), r.longs(2).toArray());
        SplittableRandom s = new SplittableRandom(42);
        show(s.nextLong(), s.nextInt(), s.nextInt(100), s.nextDouble(), s.nextBoolean(),
                s.nextLong(5, 50));
        attempt(() -> r.nextInt(0));
    }
}
