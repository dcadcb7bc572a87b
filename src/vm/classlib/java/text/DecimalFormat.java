package java.text;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Formats by a pattern such as "$#,##0.00". It refuses exponents, quoting and negative
 * subpatterns.
 */
public class DecimalFormat extends NumberFormat {
    private static final Pattern SYNTAX =
            Pattern.compile("([^#0,.;']*)([#,]*[0,]*)(?:\\.(0*)(#*))?([^#0,.;']*)");

    private final String prefix;
    private final String suffix;

    public DecimalFormat() { this("#,##0.###"); }

    public DecimalFormat(String pattern) {
        Matcher parts = SYNTAX.matcher(pattern);
        if (!parts.matches())
            throw new IllegalArgumentException(
                    "Malformed or unsupported pattern \"" + pattern + "\"");
        String whole = parts.group(2);
        boolean hasPoint = parts.group(3) != null;
        prefix = parts.group(1);
        suffix = parts.group(5);
        minDecimals = hasPoint ? parts.group(3).length() : 0;
        maxDecimals = hasPoint ? minDecimals + parts.group(4).length() : 0;
        minWhole = whole.contains("0") || !hasPoint || minDecimals > 0
                ? whole.replaceAll("[#,]", "").length()
                : 1;
        grouping = whole.contains(",");
        groupSize = grouping ? whole.length() - 1 - whole.lastIndexOf(',') : 0;
    }

    @Override
    String text(Object value) {
        if (!(value instanceof Number))
            throw new IllegalArgumentException("Cannot format given Object as a Number");
        int factor = (prefix + suffix).contains("%") ? 100 : 1;
        if (!(value instanceof Double || value instanceof Float)) {
            BigDecimal exact = new BigDecimal(value.toString());
            return withAffixes(
                    exact.signum() < 0, digits(exact.multiply(BigDecimal.valueOf(factor))));
        }
        double number = ((Number) value).doubleValue() * factor;
        return Double.isNaN(number)
                ? "NaN"
                : withAffixes(Double.compare(number, 0) < 0,
                        Double.isInfinite(number) ? "\u221e" : digits(toRound(number)));
    }

    /** The printed digits if they all fit, or else the exact value, which decides a seeming tie. */
    private BigDecimal toRound(double number) {
        BigDecimal printed = BigDecimal.valueOf(number).stripTrailingZeros();
        return printed.scale() <= maxDecimals ? printed : new BigDecimal(number);
    }

    private String withAffixes(boolean negative, String digits) {
        return (negative ? "-" : "") + prefix + digits + suffix;
    }

    private String digits(BigDecimal value) {
        BigDecimal rounded = value.setScale(maxDecimals, rounding).abs().stripTrailingZeros();
        String plain = rounded.setScale(Math.max(minDecimals, rounded.scale())).toPlainString();
        StringBuilder text = new StringBuilder(plain.startsWith("0.") ? plain.substring(1) : plain);
        int whole = (text + ".").indexOf('.');
        for (; whole < minWhole; whole++)
            text.insert(0, '0');
        for (int at = whole - groupSize; grouping && groupSize > 0 && at > 0; at -= groupSize)
            text.insert(at, ',');
        return text.toString();
    }
}
