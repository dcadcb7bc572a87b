package java.math;

import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntBinaryOperator;

/** An immutable integer of any size, kept as a sign and a magnitude. */
public class BigInteger extends Number implements Comparable<BigInteger> {
    public static final BigInteger ZERO = valueOf(0);
    public static final BigInteger ONE = valueOf(1);
    public static final BigInteger TWO = valueOf(2);
    public static final BigInteger TEN = valueOf(10);

    /** Any radix's numbers of this many digits fit a long. */
    private static final int LONG_DIGITS = 12;
    private static final int[] SMALL_PRIMES = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    private final int sign;
    private final int[] magnitude;

    public BigInteger(String text) { this(text, 10); }

    public BigInteger(String text, int radix) { this(parse(text, radix)); }

    public BigInteger(byte[] twosComplement) { this(fromTwosComplement(twosComplement)); }

    public BigInteger(int sign, byte[] magnitude) { this(sign, limbsOf(magnitude)); }

    public BigInteger(int bits, Random random) { this(1, randomBytes(bits, random)); }

    private BigInteger(BigInteger value) { this(value.sign, value.magnitude); }

    private BigInteger(int sign, int[] magnitude) {
        this.sign = magnitude.length == 0 ? 0 : sign;
        this.magnitude = magnitude;
    }

    public static BigInteger valueOf(long value) {
        return new BigInteger(Long.signum(value), Naturals.of(Math.abs(value)));
    }

    public int signum() { return sign; }

    public BigInteger negate() { return new BigInteger(-sign, magnitude); }

    public BigInteger abs() { return sign < 0 ? negate() : this; }

    public BigInteger add(BigInteger other) {
        if (sign == other.sign)
            return new BigInteger(sign, Naturals.add(magnitude, other.magnitude));
        return Naturals.compare(magnitude, other.magnitude) < 0
                ? other.add(this)
                : new BigInteger(sign, Naturals.subtract(magnitude, other.magnitude));
    }

    public BigInteger subtract(BigInteger other) { return add(other.negate()); }

    public BigInteger multiply(BigInteger other) {
        return new BigInteger(sign * other.sign, Naturals.multiply(magnitude, other.magnitude));
    }

    public BigInteger divide(BigInteger divisor) { return divideAndRemainder(divisor)[0]; }

    public BigInteger remainder(BigInteger divisor) { return divideAndRemainder(divisor)[1]; }

    public BigInteger[] divideAndRemainder(BigInteger divisor) {
        require(divisor.sign != 0, "BigInteger divide by zero");
        int[][] parts = Naturals.divide(magnitude, divisor.magnitude);
        return new BigInteger[] {
                new BigInteger(sign * divisor.sign, parts[0]), new BigInteger(sign, parts[1])};
    }

    public BigInteger mod(BigInteger modulus) {
        require(modulus.sign > 0, "BigInteger: modulus not positive");
        BigInteger rest = remainder(modulus);
        return rest.sign < 0 ? rest.add(modulus) : rest;
    }

    public BigInteger pow(int exponent) {
        require(exponent >= 0, "Negative exponent");
        BigInteger result = ONE;
        for (int bit = Integer.highestOneBit(exponent); bit != 0; bit >>= 1)
            result = result.multiply(result).multiply((exponent & bit) != 0 ? this : ONE);
        return result;
    }

    public BigInteger modPow(BigInteger exponent, BigInteger modulus) {
        if (exponent.sign < 0)
            return modInverse(modulus).modPow(exponent.negate(), modulus);
        BigInteger base = mod(modulus);
        BigInteger result = ONE.mod(modulus);
        for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
            result = result.multiply(result).mod(modulus);
            if (exponent.testBit(bit))
                result = result.multiply(base).mod(modulus);
        }
        return result;
    }

    /**
     * The extended Euclidean algorithm: a is x times this, and b is y times this, modulo the
     * modulus.
     */
    public BigInteger modInverse(BigInteger modulus) {
        BigInteger a = mod(modulus);
        BigInteger b = modulus;
        BigInteger x = ONE;
        BigInteger y = ZERO;
        while (b.sign != 0) {
            BigInteger[] parts = a.divideAndRemainder(b);
            BigInteger next = x.subtract(parts[0].multiply(y));
            a = b;
            b = parts[1];
            x = y;
            y = next;
        }
        require(a.equals(ONE), "BigInteger not invertible.");
        return x.mod(modulus);
    }

    public BigInteger gcd(BigInteger other) {
        int[] a = magnitude;
        for (int[] b = other.magnitude; b.length > 0;) {
            int[] rest = Naturals.divide(a, b)[1];
            a = b;
            b = rest;
        }
        return new BigInteger(1, a);
    }

    /** Newton's method, from above. */
    public BigInteger sqrt() {
        require(sign >= 0, "Negative BigInteger");
        BigInteger root = sign == 0 ? ZERO : ONE.shiftLeft(bitLength() / 2 + 1);
        while (root.sign > 0) {
            BigInteger next = root.add(divide(root)).shiftRight(1);
            if (next.compareTo(root) >= 0)
                break;
            root = next;
        }
        return root;
    }

    /** The Miller-Rabin test. The small bases alone settle every number below 2^64. */
    public boolean isProbablePrime(int certainty) {
        if (certainty <= 0)
            return true;
        BigInteger n = abs();
        for (int prime : SMALL_PRIMES)
            if (n.remainder(valueOf(prime)).sign == 0)
                return n.equals(valueOf(prime));
        for (int prime : SMALL_PRIMES)
            if (n.equals(ONE) || n.isShownCompositeBy(valueOf(prime)))
                return false;
        for (int round = 0; n.bitLength() > Long.SIZE && round < Math.min(certainty, 100) / 2 + 1;
                round++)
            if (n.isShownCompositeBy(
                        new BigInteger(n.bitLength() - 2, ThreadLocalRandom.current()).add(TWO)))
                return false;
        return true;
    }

    public BigInteger nextProbablePrime() {
        require(sign >= 0, "start < 0: " + this);
        BigInteger candidate = add(ONE);
        while (!candidate.isProbablePrime(100))
            candidate = candidate.add(ONE);
        return candidate;
    }

    public BigInteger shiftLeft(int distance) {
        return distance < 0 && sign < 0 ? not().shiftLeft(distance).not()
                                        : new BigInteger(sign, Naturals.shift(magnitude, distance));
    }

    public BigInteger shiftRight(int distance) { return shiftLeft(Math.negateExact(distance)); }

    public BigInteger not() { return negate().subtract(ONE); }

    public BigInteger and(BigInteger other) { return bitwise(other, (a, b) -> a & b); }

    public BigInteger or(BigInteger other) { return bitwise(other, (a, b) -> a | b); }

    public BigInteger xor(BigInteger other) { return bitwise(other, (a, b) -> a ^ b); }

    public BigInteger andNot(BigInteger other) { return and(other.not()); }

    public BigInteger setBit(int bit) { return testBit(bit) ? this : flipBit(bit); }

    public BigInteger clearBit(int bit) { return testBit(bit) ? flipBit(bit) : this; }

    public BigInteger flipBit(int bit) {
        return testBit(bit) ? subtract(ONE.shiftLeft(bit)) : add(ONE.shiftLeft(bit));
    }

    public boolean testBit(int bit) {
        require(bit >= 0, "Negative bit address");
        return (Naturals.limb(bitsUnlikeSign(), bit >> 5) >> (bit & 31) & 1) != 0 != sign < 0;
    }

    public int bitLength() { return Naturals.bitLength(bitsUnlikeSign()); }

    public int bitCount() {
        int count = 0;
        for (int limb : bitsUnlikeSign())
            count += Integer.bitCount(limb);
        return count;
    }

    public int getLowestSetBit() {
        for (int i = 0; i < magnitude.length; i++)
            if (magnitude[i] != 0)
                return 32 * i + Integer.numberOfTrailingZeros(magnitude[i]);
        return -1;
    }

    public int compareTo(BigInteger other) {
        return sign != other.sign ? Integer.compare(sign, other.sign)
                                  : sign * Naturals.compare(magnitude, other.magnitude);
    }

    public BigInteger min(BigInteger other) { return compareTo(other) < 0 ? this : other; }

    public BigInteger max(BigInteger other) { return compareTo(other) > 0 ? this : other; }

    public boolean equals(Object other) {
        return other instanceof BigInteger && compareTo((BigInteger) other) == 0;
    }

    public int hashCode() {
        int hash = 0;
        for (int i = magnitude.length - 1; i >= 0; i--)
            hash = 31 * hash + magnitude[i];
        return sign * hash;
    }

    public int intValue() { return (int) longValue(); }

    public long longValue() {
        return sign * (Naturals.limb(magnitude, 1) << 32 | Naturals.limb(magnitude, 0));
    }

    public int intValueExact() {
        require(bitLength() < Integer.SIZE, "BigInteger out of int range");
        return intValue();
    }

    public long longValueExact() {
        require(bitLength() < Long.SIZE, "BigInteger out of long range");
        return longValue();
    }

    public float floatValue() { return Math.scalb((float) leadingBits(), excessBits()); }

    public double doubleValue() { return Math.scalb((double) leadingBits(), excessBits()); }

    public byte[] toByteArray() {
        int[] bits = bitsUnlikeSign();
        byte[] bytes = new byte[bitLength() / 8 + 1];
        for (int i = 0; i < bytes.length; i++)
            bytes[bytes.length - 1 - i] =
                    (byte) (Naturals.limb(bits, i / 4) >> 8 * (i % 4) ^ sign >> 1);
        return bytes;
    }

    public String toString() { return toString(10); }

    public String toString(int radix) {
        if (radix < Character.MIN_RADIX || radix > Character.MAX_RADIX)
            return toString();
        if (bitLength() < Long.SIZE)
            return Long.toString(longValue(), radix);
        if (sign < 0)
            return "-" + negate().toString(radix);
        int lowDigits = (int) (bitLength() / 2 * Math.log(2) / Math.log(radix));
        BigInteger[] halves = divideAndRemainder(valueOf(radix).pow(lowDigits));
        String low = halves[1].toString(radix);
        return halves[0].toString(radix) + "0".repeat(lowDigits - low.length()) + low;
    }

    static void require(boolean condition, String complaint) {
        if (!condition)
            throw new ArithmeticException(complaint);
    }

    private static BigInteger parse(String text, int radix) {
        String digits = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        if (digits.isEmpty())
            throw new NumberFormatException("Zero length BigInteger");
        if (digits.contains("-") || digits.contains("+"))
            throw new NumberFormatException("Illegal embedded sign character");
        return text.startsWith("-") ? parseDigits(digits, radix).negate()
                                    : parseDigits(digits, radix);
    }

    private static BigInteger parseDigits(String digits, int radix) {
        if (digits.length() <= LONG_DIGITS)
            return valueOf(Long.parseLong(digits, radix));
        int half = digits.length() / 2;
        return parseDigits(digits.substring(0, half), radix)
                .multiply(valueOf(radix).pow(digits.length() - half))
                .add(parseDigits(digits.substring(half), radix));
    }

    private static int[] limbsOf(byte[] bytes) {
        int[] limbs = new int[bytes.length / 4 + 1];
        for (int i = 0; i < bytes.length; i++)
            limbs[i / 4] |= (bytes[bytes.length - 1 - i] & 0xff) << 8 * (i % 4);
        return Naturals.trim(limbs);
    }

    private static BigInteger fromTwosComplement(byte[] bytes) {
        if (bytes.length == 0)
            throw new NumberFormatException("Zero length BigInteger");
        return new BigInteger(1, bytes).subtract(
                bytes[0] < 0 ? ONE.shiftLeft(8 * bytes.length) : ZERO);
    }

    private static byte[] randomBytes(int bits, Random random) {
        if (bits < 0)
            throw new IllegalArgumentException("numBits must be non-negative");
        byte[] bytes = new byte[(bits + 7) / 8];
        random.nextBytes(bytes);
        if (bits > 0)
            bytes[0] &= 0xff >> 8 * bytes.length - bits;
        return bytes;
    }

    /** The bits of the two's complement form that differ from its sign. */
    private int[] bitsUnlikeSign() { return sign < 0 ? not().magnitude : magnitude; }

    private BigInteger bitwise(BigInteger other, IntBinaryOperator operator) {
        int[] a = bitsUnlikeSign();
        int[] b = other.bitsUnlikeSign();
        int fill = operator.applyAsInt(sign >> 1, other.sign >> 1);
        int[] bits = new int[Math.max(a.length, b.length)];
        for (int i = 0; i < bits.length; i++)
            bits[i] = operator.applyAsInt((int) Naturals.limb(a, i) ^ sign >> 1,
                              (int) Naturals.limb(b, i) ^ other.sign >> 1)
                    ^ fill;
        BigInteger result = new BigInteger(1, Naturals.trim(bits));
        return fill == 0 ? result : result.not();
    }

    private int excessBits() { return Math.max(0, Naturals.bitLength(magnitude) - 62); }

    /**
     * The lowest bit stands for all that were cut off, so that the conversion rounds as it would
     * with them.
     */
    private long leadingBits() {
        int cut = excessBits();
        return sign
                * (abs().shiftRight(cut).longValue()
                        | (cut > 0 && getLowestSetBit() < cut ? 1 : 0));
    }

    private boolean isShownCompositeBy(BigInteger base) {
        BigInteger minusOne = subtract(ONE);
        int twos = minusOne.getLowestSetBit();
        BigInteger power = base.modPow(minusOne.shiftRight(twos), this);
        if (power.equals(ONE))
            return false;
        for (int i = 0; i < twos; i++) {
            if (power.equals(minusOne))
                return false;
            power = power.multiply(power).mod(this);
        }
        return true;
    }
}
