package rtvm.internal;

import java.math.BigDecimal;

/** Converts between floating-point numbers and text. A size is Float.SIZE or Double.SIZE. */
public final class FloatText {
    private static final int MAX_DIGITS = 24;

    /** The first count of these are significant; zeros follow. */
    private final char[] digits;
    private int count;

    /** The power of ten of the first digit. */
    private int exponent;

    /** The digits that tell a finite magnitude from its neighbours. */
    FloatText(double value, int size) {
        digits = new char[MAX_DIGITS];
        if (value == 0) {
            digits[count++] = '0';
            return;
        }
        exponent = generateDigits(Math.abs(value), size == Float.SIZE, digits);
        while (digits[count] != 0)
            count++;
    }

    FloatText(BigDecimal value) {
        digits = value.unscaledValue().abs().toString().toCharArray();
        count = digits.length;
        exponent = value.signum() == 0 ? 0 : count - 1 - value.scale();
    }

    public static String decimal(double value, int size) {
        if (!Double.isFinite(value))
            return nonFinite(value);
        FloatText number = new FloatText(value, size);
        StringBuilder text = new StringBuilder(MAX_DIGITS).append(sign(value));
        if (number.exponent >= -3 && number.exponent < 7)
            number.appendFixed(text, Math.max(1, number.count - number.exponent - 1));
        else
            number.appendMantissa(text, Math.max(1, number.count - 1))
                    .append('E')
                    .append(number.exponent);
        return text.toString();
    }

    public static String hexadecimal(double value, int minExponent) {
        if (!Double.isFinite(value))
            return nonFinite(value);
        int power = value == 0 ? 0 : Math.max(Math.getExponent(value), minExponent);
        long bits = (long) Math.scalb(Math.abs(value), 52 - power);
        String all = Long.toHexString(bits | 1L << 56);
        int end = all.length();
        while (end > 3 && all.charAt(end - 1) == '0')
            end--;
        return sign(value) + "0x" + all.charAt(1) + "." + all.substring(2, end) + "p" + power;
    }

    public static double parse(String original, int size) {
        String text = original.trim();
        if (text.isEmpty())
            throw new NumberFormatException("empty String");
        int start = text.charAt(0) == '-' || text.charAt(0) == '+' ? 1 : 0;
        String unsigned = text.substring(start);
        if (unsigned.equals("NaN"))
            return Double.NaN;
        int end = "fFdD".indexOf(text.charAt(text.length() - 1)) < 0 ? text.length()
                                                                     : text.length() - 1;
        if (!unsigned.equals("Infinity") && numberEnd(text, start) != end)
            throw new NumberFormatException("For input string: \"" + text + "\"");
        return convert(text, size == Float.SIZE);
    }

    int exponent() { return exponent; }

    /** Keeps this many digits, rounding half up in decimal as the Formatter's contract says. */
    void round(int keep) {
        if (keep >= count)
            return;
        boolean up = keep >= 0 && digits[keep] >= '5';
        count = Math.max(keep, 0);
        if (!up)
            return;
        while (count > 0 && digits[count - 1] == '9')
            count--;
        if (count > 0) {
            digits[count - 1]++;
            return;
        }
        digits[count++] = '1';
        exponent++;
    }

    StringBuilder appendFixed(StringBuilder text, int decimals) {
        for (int power = Math.max(exponent, 0); power >= -decimals; power--) {
            if (power == -1)
                text.append('.');
            text.append(digit(exponent - power));
        }
        return text;
    }

    StringBuilder appendMantissa(StringBuilder text, int decimals) {
        for (int i = 0; i <= decimals; i++) {
            if (i == 1)
                text.append('.');
            text.append(digit(i));
        }
        return text;
    }

    private char digit(int index) { return index >= 0 && index < count ? digits[index] : '0'; }

    private static String sign(double value) {
        return Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    }

    private static String nonFinite(double value) {
        return Double.isNaN(value) ? "NaN" : sign(value) + "Infinity";
    }

    /** Where the unsigned decimal or hexadecimal literal at start ends, or -1 if there is none. */
    private static int numberEnd(String text, int start) {
        boolean hex = text.regionMatches(true, start, "0x", 0, 2);
        int radix = hex ? 16 : 10;
        int first = hex ? start + 2 : start;
        int at = skipDigits(text, first, radix);
        boolean hasPoint = text.startsWith(".", at);
        if (hasPoint)
            at = skipDigits(text, at + 1, radix);
        if (at - first == (hasPoint ? 1 : 0))
            return -1;
        if (!text.regionMatches(true, at, hex ? "p" : "e", 0, 1))
            return hex ? -1 : at;
        at += text.startsWith("+", at + 1) || text.startsWith("-", at + 1) ? 2 : 1;
        int end = skipDigits(text, at, 10);
        return end > at ? end : -1;
    }

    private static int skipDigits(String text, int from, int radix) {
        int at = from;
        while (at < text.length() && text.charAt(at) <= 'z'
                && Character.digit(text.charAt(at), radix) >= 0)
            at++;
        return at;
    }

    /**
     * Fills in the digits of a positive finite value, and returns the power of ten of the first.
     */
    private static native int generateDigits(double value, boolean isFloat, char[] digits);

    /** The nearest value to the literal with which text begins. */
    private static native double convert(String text, boolean isFloat);
}
