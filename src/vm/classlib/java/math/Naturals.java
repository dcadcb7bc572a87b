package java.math;

import java.util.Arrays;

/**
 * Arithmetic on natural numbers: arrays of unsigned ints, least significant first, with no leading
 * zero. Arguments are never changed.
 */
final class Naturals {
    static final int[] ZERO = {};
    private static final long MASK = 0xffffffffL;

    /** From this many limbs on, Karatsuba's three half-size products beat the schoolbook. */
    private static final int KARATSUBA_LIMBS = 64;

    private Naturals() {}

    static int[] of(long unsigned) {
        return trim(new int[] {(int) unsigned, (int) (unsigned >>> 32)});
    }

    static int[] trim(int[] limbs) {
        int length = limbs.length;
        while (length > 0 && limbs[length - 1] == 0)
            length--;
        return length == limbs.length ? limbs : Arrays.copyOf(limbs, length);
    }

    static long limb(int[] a, int index) {
        return index >= 0 && index < a.length ? a[index] & MASK : 0;
    }

    static int bitLength(int[] a) {
        return a.length == 0 ? 0 : 32 * a.length - Integer.numberOfLeadingZeros(a[a.length - 1]);
    }

    static int compare(int[] a, int[] b) {
        if (a.length != b.length)
            return a.length < b.length ? -1 : 1;
        for (int i = a.length - 1; i >= 0; i--)
            if (a[i] != b[i])
                return Integer.compareUnsigned(a[i], b[i]);
        return 0;
    }

    static int[] add(int[] a, int[] b) {
        if (a.length < b.length)
            return add(b, a);
        int[] sum = Arrays.copyOf(a, a.length + 1);
        addInto(sum, 0, b);
        return trim(sum);
    }

    /** The first is not the smaller. */
    static int[] subtract(int[] a, int[] b) {
        int[] difference = a.clone();
        subtractMultiple(difference, 0, b, 1, a.length);
        return trim(difference);
    }

    static int[] multiply(int[] a, int[] b) {
        if (a.length > b.length)
            return multiply(b, a);
        if (a.length >= KARATSUBA_LIMBS)
            return karatsuba(a, b);
        int[] product = new int[a.length + b.length];
        for (int i = 0; i < a.length; i++) {
            long factor = a[i] & MASK;
            long carry = 0;
            for (int j = 0; j < b.length; j++) {
                carry += factor * (b[j] & MASK) + (product[i + j] & MASK);
                product[i + j] = (int) carry;
                carry >>>= 32;
            }
            product[i + b.length] = (int) carry;
        }
        return trim(product);
    }

    /** A negative distance shifts to the right. */
    static int[] shift(int[] a, int distance) {
        int limbs = distance >> 5;
        int bits = distance & 31;
        int[] shifted = new int[Math.max(0, a.length + limbs + 1)];
        for (int i = Math.max(0, limbs); i < shifted.length; i++)
            shifted[i] = (int) ((limb(a, i - limbs) << 32 | limb(a, i - limbs - 1)) << bits >>> 32);
        return trim(shifted);
    }

    /** The quotient and the remainder, by Knuth's algorithm D. The divisor is not zero. */
    static int[][] divide(int[] dividend, int[] divisor) {
        if (compare(dividend, divisor) < 0)
            return new int[][] {ZERO, dividend};
        if (divisor.length == 1)
            return divideByLimb(dividend, divisor[0] & MASK);
        int normalizer = Integer.numberOfLeadingZeros(divisor[divisor.length - 1]);
        int[] v = shift(divisor, normalizer);
        int[] u = Arrays.copyOf(shift(dividend, normalizer), dividend.length + 2);
        int n = v.length;
        int[] quotient = new int[dividend.length - n + 1];
        for (int j = quotient.length - 1; j >= 0; j--) {
            long guess = Math.min(MASK,
                    Long.divideUnsigned(limb(u, j + n) << 32 | limb(u, j + n - 1), limb(v, n - 1)));
            // The guess is at most two too high. Adding back carries out of the top limb when it
            // was the last time.
            for (boolean negative = subtractMultiple(u, j, v, guess, j + n + 1); negative;
                    guess--) {
                addInto(u, j, v);
                negative = u[j + n + 1] == 0;
                u[j + n + 1] = 0;
            }
            quotient[j] = (int) guess;
        }
        return new int[][] {trim(quotient), shift(trim(u), -normalizer)};
    }

    private static int[][] divideByLimb(int[] dividend, long divisor) {
        int[] quotient = new int[dividend.length];
        long rest = 0;
        for (int i = dividend.length - 1; i >= 0; i--) {
            long part = rest << 32 | dividend[i] & MASK;
            long digit = Long.divideUnsigned(part, divisor);
            quotient[i] = (int) digit;
            rest = part - digit * divisor;
        }
        return new int[][] {trim(quotient), of(rest)};
    }

    private static int[] karatsuba(int[] a, int[] b) {
        int half = (b.length + 1) / 2;
        int[] lowA = trim(Arrays.copyOf(a, half));
        int[] lowB = trim(Arrays.copyOf(b, half));
        int[] highA = shift(a, -32 * half);
        int[] highB = shift(b, -32 * half);
        int[] low = multiply(lowA, lowB);
        int[] high = multiply(highA, highB);
        int[] product = Arrays.copyOf(low, a.length + b.length + 1);
        addInto(product, half,
                subtract(multiply(add(lowA, highA), add(lowB, highB)), add(low, high)));
        addInto(product, 2 * half, high);
        return trim(product);
    }

    /** The target has room for the last carry. */
    private static void addInto(int[] target, int offset, int[] addend) {
        long carry = 0;
        int at = offset;
        for (int limb : addend) {
            carry += (target[at] & MASK) + (limb & MASK);
            target[at++] = (int) carry;
            carry >>>= 32;
        }
        for (; carry != 0; at++)
            carry = ++target[at] == 0 ? 1 : 0;
    }

    /** Works on the target's limbs from offset to end, and returns whether they went below zero. */
    private static boolean subtractMultiple(
            int[] target, int offset, int[] subtrahend, long factor, int end) {
        long borrow = 0;
        for (int at = offset; at < end; at++) {
            long taken = limb(subtrahend, at - offset) * factor + borrow;
            long difference = (target[at] & MASK) - (taken & MASK);
            target[at] = (int) difference;
            borrow = (taken >>> 32) + (difference >>> 63);
        }
        return borrow != 0;
    }
}
