package rtvm.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.FormatFlagsConversionMismatchException;
import java.util.IllegalFormatConversionException;
import java.util.IllegalFormatFlagsException;
import java.util.IllegalFormatPrecisionException;
import java.util.List;
import java.util.MissingFormatArgumentException;
import java.util.MissingFormatWidthException;
import java.util.UnknownFormatConversionException;

/** One conversion of a format string, and the loop that applies them all. */
public final class Printf {
    private static final String FLAGS = "-#+ 0,(<";
    private static final int ABSENT = -1;
    private static final int DEFAULT_PRECISION = 6;
    private final String format;
    private final int start;
    private int end;
    private int argumentNumber = ABSENT;
    private String flags = "";
    private int width;
    private int precision = ABSENT;
    private final char conversion;
    private final boolean upperCase;

    private Printf(String format, int start) {
        this.format = format;
        this.start = start;
        end = start + 1;
        int number = readNumber();
        if (number != ABSENT && skip('$'))
            argumentNumber = number;
        else
            end = start + 1;
        for (; end < format.length() && FLAGS.indexOf(format.charAt(end)) >= 0; end++)
            flags += format.charAt(end);
        width = readNumber();
        if (skip('.')) {
            precision = readNumber();
            if (precision == ABSENT)
                throw new UnknownFormatConversionException(".");
        }
        if (end == format.length())
            throw new UnknownFormatConversionException(
                    end == start + 1 ? "%" : format.substring(start + 1, start + 2));
        char letter = format.charAt(end++);
        if ("bBhHsScCdoxXeEfgGaAn%".indexOf(letter) < 0)
            throw new UnknownFormatConversionException(String.valueOf(letter));
        conversion = Character.toLowerCase(letter);
        upperCase = conversion != letter;
        checkFlags();
    }

    public static String format(String format, Object[] arguments) {
        StringBuilder out = new StringBuilder();
        format(out, format, arguments);
        return out.toString();
    }

    public static void format(StringBuilder out, String format, Object[] arguments) {
        int copied = 0;
        int ordinary = 0;
        int index = ABSENT;
        for (Printf spec : parse(format)) {
            out.append(format, copied, spec.start);
            copied = spec.end;
            if (spec.conversion == 'n' || spec.conversion == '%') {
                spec.justify(out, spec.conversion == 'n' ? "\n" : "%");
                continue;
            }
            if (!spec.has('<'))
                index = spec.argumentNumber == ABSENT ? ordinary++ : spec.argumentNumber - 1;
            if (index < 0 || arguments != null && index >= arguments.length)
                throw new MissingFormatArgumentException(spec.text());
            spec.justify(out, spec.convert(arguments == null ? null : arguments[index]));
        }
        out.append(format, copied, format.length());
    }

    private static List<Printf> parse(String format) {
        List<Printf> specs = new ArrayList<>();
        for (int at = format.indexOf('%'); at >= 0;) {
            Printf spec = new Printf(format, at);
            specs.add(spec);
            at = format.indexOf('%', spec.end);
        }
        return specs;
    }

    private String text() { return format.substring(start, end); }

    private boolean has(char flag) { return flags.indexOf(flag) >= 0; }

    private boolean skip(char c) {
        boolean found = end < format.length() && format.charAt(end) == c;
        if (found)
            end++;
        return found;
    }

    private int readNumber() {
        int first = end;
        while (end < format.length() && Character.isDigit(format.charAt(end)))
            end++;
        return end == first ? ABSENT : Integer.parseInt(format.substring(first, end));
    }

    private void checkFlags() {
        if (width == ABSENT && (has('-') || has('0')))
            throw new MissingFormatWidthException(text());
        if (has('+') && has(' ') || has('-') && has('0'))
            throw new IllegalFormatFlagsException(flags);
        if (precision != ABSENT && "cdoxn%".indexOf(conversion) >= 0)
            throw new IllegalFormatPrecisionException(precision);
        refuse("bhscn%".indexOf(conversion) >= 0        ? "#+ 0,("
                        : "dg".indexOf(conversion) >= 0 ? "#"
                        : conversion == 'f'             ? ""
                                                        : ",");
    }

    private void refuse(String unsuitable) {
        for (int i = 0; i < flags.length(); i++)
            if (unsuitable.indexOf(flags.charAt(i)) >= 0)
                throw new FormatFlagsConversionMismatchException(
                        flags.substring(i, i + 1), conversion);
    }

    private void justify(StringBuilder out, String text) {
        if (has('-'))
            out.append(upperCase ? text.toUpperCase() : text);
        for (int i = text.length(); i < width; i++)
            out.append(' ');
        if (!has('-'))
            out.append(upperCase ? text.toUpperCase() : text);
    }

    private String convert(Object value) {
        if (conversion == 'b')
            return truncate(
                    value instanceof Boolean ? value.toString() : String.valueOf(value != null));
        if (value == null)
            return truncate("null");
        switch (conversion) {
            case 's':
                return truncate(String.valueOf(value.toString()));
            case 'h':
                return truncate(Integer.toHexString(value.hashCode()));
            case 'c':
                return character(value);
            case 'd':
            case 'o':
            case 'x':
                return integer(value);
            default:
                return floating(value);
        }
    }

    private String truncate(String text) {
        return precision != ABSENT && precision < text.length() ? text.substring(0, precision)
                                                                : text;
    }

    private RuntimeException mismatch(Object value) {
        return new IllegalFormatConversionException(conversion, value.getClass());
    }

    private String character(Object value) {
        if (value instanceof Character)
            return value.toString();
        if (!(value instanceof Integer || value instanceof Short || value instanceof Byte))
            throw mismatch(value);
        return Character.toString(((Number) value).intValue());
    }

    private String integer(Object value) {
        int bits = value instanceof Integer ? Integer.SIZE
                : value instanceof Long     ? Long.SIZE
                : value instanceof Short    ? Short.SIZE
                : value instanceof Byte     ? Byte.SIZE
                                            : 0;
        if (bits == 0 && !(value instanceof BigInteger))
            throw mismatch(value);
        if (conversion == 'd')
            return signed(value.toString(), "");
        int radix = conversion == 'x' ? 16 : 8;
        String prefix = !has('#') ? "" : radix == 16 ? "0x" : "0";
        if (bits == 0)
            return signed(((BigInteger) value).toString(radix), prefix);
        refuse("+ (");
        return signed(
                Long.toUnsignedString(((Number) value).longValue() & -1L >>> -bits, radix), prefix);
    }

    private String floating(Object value) {
        boolean binary = value instanceof Double || value instanceof Float;
        if (!binary && !(value instanceof BigDecimal))
            throw mismatch(value);
        double number = ((Number) value).doubleValue();
        boolean negative = Double.compare(number, 0) < 0;
        if (binary && !Double.isFinite(number))
            return Double.isNaN(number) ? "NaN" : withSign(negative, "Infinity");
        if (conversion == 'a')
            return signed(Double.toHexString(number).replace("0x", ""), "0x");
        FloatText digits =
                binary ? new FloatText(number, Double.SIZE) : new FloatText((BigDecimal) value);
        return signed(layOut(digits, new StringBuilder(negative ? "-" : "")).toString(), "");
    }

    private StringBuilder layOut(FloatText digits, StringBuilder text) {
        int places = precision == ABSENT ? DEFAULT_PRECISION : precision;
        if (conversion == 'f') {
            digits.round(digits.exponent() + 1 + places);
            return digits.appendFixed(text, places).append(places == 0 && has('#') ? "." : "");
        }
        if (conversion == 'g')
            places = Math.max(places - 1, 0);
        digits.round(places + 1);
        int power = digits.exponent();
        if (conversion == 'g' && power >= -4 && power <= places)
            return digits.appendFixed(text, places - power);
        digits.appendMantissa(text, places).append(places == 0 && has('#') ? "." : "");
        return text.append(power < 0 ? "e-" : "e+")
                .append(Math.abs(power) < 10 ? "0" : "")
                .append(Math.abs(power));
    }

    /**
     * Applies the flags for grouping, zero padding and signs to a number that may start with a
     * minus.
     */
    private String signed(String number, String prefix) {
        if (flags.isEmpty() && prefix.isEmpty())
            return number;
        boolean negative = number.startsWith("-");
        String magnitude = negative ? number.substring(1) : number;
        if (has(','))
            magnitude = grouped(magnitude);
        int padding = has('0') ? width - withSign(negative, prefix + magnitude).length() : 0;
        return withSign(negative, prefix + "0".repeat(Math.max(0, padding)) + magnitude);
    }

    private String withSign(boolean negative, String magnitude) {
        if (negative)
            return has('(') ? "(" + magnitude + ")" : "-" + magnitude;
        return (has('+') ? "+" : has(' ') ? " " : "") + magnitude;
    }

    private static String grouped(String magnitude) {
        int whole = 0;
        while (whole < magnitude.length() && Character.isDigit(magnitude.charAt(whole)))
            whole++;
        StringBuilder text = new StringBuilder(magnitude);
        for (int at = whole - 3; at > 0; at -= 3)
            text.insert(at, ',');
        return text.toString();
    }
}
