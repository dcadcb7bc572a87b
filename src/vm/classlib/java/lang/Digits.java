package java.lang;

/** Converts between integers and text. */
final class Digits {
    private static final int MAX_DECIMAL_DIGITS = 19;

    private Digits() {}

    static String decimal(long value) {
        char[] chars = new char[decimalLength(value)];
        putDecimal(value, chars, chars.length);
        return new String(chars, null);
    }

    static int decimalLength(long value) {
        long negative = value < 0 ? value : -value;
        int digits = 1;
        for (long limit = -10; negative <= limit && digits < MAX_DECIMAL_DIGITS; limit *= 10)
            digits++;
        return value < 0 ? digits + 1 : digits;
    }

    /**
     * Writes backwards from end. Works on the negated value, since Long.MIN_VALUE has no opposite.
     */
    static void putDecimal(long value, char[] target, int end) {
        long rest = value < 0 ? value : -value;
        int at = end;
        do {
            long quotient = rest / 10;
            target[--at] = (char) ('0' + quotient * 10 - rest);
            rest = quotient;
        } while (rest != 0);
        if (value < 0)
            target[at - 1] = '-';
    }

    static String signed(long value, int radix) {
        return value < 0 ? "-".concat(unsigned(-value, radix)) : unsigned(value, radix);
    }

    static String unsigned(long value, int radix) {
        int base = radix < Character.MIN_RADIX || radix > Character.MAX_RADIX ? 10 : radix;
        char[] chars = new char[Long.SIZE];
        int at = chars.length;
        long rest = value;
        do {
            long quotient = Long.divideUnsigned(rest, base);
            chars[--at] = Character.forDigit((int) (rest - quotient * base), base);
            rest = quotient;
        } while (rest != 0);
        return new String(chars, at, chars.length - at);
    }

    /** Parses a number from -max - 1 to max. */
    static long parse(String text, int radix, long max) {
        int at = firstDigit(text, radix);
        boolean negative = text.charAt(0) == '-';
        long limit = negative ? -max - 1 : -max;
        long safe = limit / radix;
        long negated = 0;
        for (; at < text.length(); at++) {
            int digit = Character.digit(text.charAt(at), radix);
            if (digit < 0 || negated < safe || negated * radix < limit + digit)
                throw badInput(text, radix);
            negated = negated * radix - digit;
        }
        return negative ? negated : -negated;
    }

    static long parseUnsigned(String text, int radix, long max, String typeName) {
        int at = firstDigit(text, radix);
        if (text.charAt(0) == '-')
            throw new NumberFormatException(
                    "Illegal leading minus sign on unsigned string " + text + ".");
        long value = 0;
        for (; at < text.length(); at++) {
            int digit = Character.digit(text.charAt(at), radix);
            if (digit < 0)
                throw badInput(text, radix);
            if (Long.compareUnsigned(value, Long.divideUnsigned(max - digit, radix)) > 0)
                throw new NumberFormatException(
                        "String value " + text + " exceeds range of unsigned " + typeName + ".");
            value = value * radix + digit;
        }
        return value;
    }

    static int parseNarrow(String text, int radix, int max) {
        int value = Integer.parseInt(text, radix);
        if (value > max || value < -max - 1)
            throw new NumberFormatException(
                    "Value out of range. Value:\"" + text + "\" Radix:" + radix);
        return value;
    }

    /** Parses a number whose prefix (0x, # or 0) gives its radix. */
    static long decode(String text, long max) {
        if (text.isEmpty())
            throw new NumberFormatException("Zero length string");
        String sign = text.startsWith("-") || text.startsWith("+") ? text.substring(0, 1) : "";
        String rest = text.substring(sign.length());
        int prefix = rest.regionMatches(true, 0, "0x", 0, 2) ? 2 : rest.startsWith("#") ? 1 : 0;
        int radix = prefix > 0 ? 16 : rest.length() > 1 && rest.startsWith("0") ? 8 : 10;
        if (rest.startsWith("-", prefix) || rest.startsWith("+", prefix))
            throw new NumberFormatException("Sign character in wrong position");
        return parse(sign + rest.substring(prefix), radix, max);
    }

    static NumberFormatException badInput(String text, int radix) {
        return new NumberFormatException("For input string: \"" + text + "\""
                + (radix == 10 ? "" : " under radix " + radix));
    }

    private static int firstDigit(String text, int radix) {
        if (text == null)
            throw new NumberFormatException("Cannot parse null string");
        if (radix < Character.MIN_RADIX)
            throw new NumberFormatException("radix " + radix + " less than Character.MIN_RADIX");
        if (radix > Character.MAX_RADIX)
            throw new NumberFormatException("radix " + radix + " greater than Character.MAX_RADIX");
        int first = !text.isEmpty() && (text.charAt(0) == '-' || text.charAt(0) == '+') ? 1 : 0;
        if (first == text.length())
            throw badInput(text, radix);
        return first;
    }
}
