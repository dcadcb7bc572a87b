package java.math;

import java.util.Objects;

/** An immutable decimal number: an integer divided by ten to the power of its scale. */
public class BigDecimal extends Number implements Comparable<BigDecimal> {
    public static final BigDecimal ZERO = valueOf(0);
    public static final BigDecimal ONE = valueOf(1);
    public static final BigDecimal TEN = valueOf(10);
    private final BigInteger unscaled;
    private final int scale;

    public BigDecimal(BigInteger unscaled, int scale) {
        this.unscaled = Objects.requireNonNull(unscaled);
        this.scale = scale;
    }

    public BigDecimal(BigInteger value) { this(value, 0); }

    public BigDecimal(int value) { this(BigInteger.valueOf(value)); }

    public BigDecimal(long value) { this(BigInteger.valueOf(value)); }

    public BigDecimal(double value) { this(exactly(value), MathContext.UNLIMITED); }

    public BigDecimal(double value, MathContext context) { this(exactly(value), context); }

    public BigDecimal(String text) { this(parse(text), MathContext.UNLIMITED); }

    public BigDecimal(String text, MathContext context) { this(parse(text), context); }

    private BigDecimal(BigDecimal value, MathContext context) {
        BigDecimal rounded = value.round(context);
        unscaled = rounded.unscaled;
        scale = rounded.scale;
    }

    public static BigDecimal valueOf(long value) { return valueOf(value, 0); }

    public static BigDecimal valueOf(long unscaled, int scale) {
        return new BigDecimal(BigInteger.valueOf(unscaled), scale);
    }

    public static BigDecimal valueOf(double value) { return parse(Double.toString(value)); }

    public int signum() { return unscaled.signum(); }

    public int scale() { return scale; }

    public int precision() { return unscaled.abs().toString().length(); }

    public BigInteger unscaledValue() { return unscaled; }

    public BigDecimal ulp() { return valueOf(1, scale); }

    public BigDecimal negate() { return new BigDecimal(unscaled.negate(), scale); }

    public BigDecimal abs() { return new BigDecimal(unscaled.abs(), scale); }

    public BigDecimal add(BigDecimal other) {
        int common = Math.max(scale, other.scale);
        return new BigDecimal(
                timesTenTo(common - scale).add(other.timesTenTo(common - other.scale)), common);
    }

    public BigDecimal subtract(BigDecimal other) { return add(other.negate()); }

    public BigDecimal multiply(BigDecimal other) {
        return new BigDecimal(unscaled.multiply(other.unscaled), Math.addExact(scale, other.scale));
    }

    public BigDecimal pow(int exponent) {
        BigInteger.require(exponent >= 0, "Invalid operation");
        return new BigDecimal(unscaled.pow(exponent), Math.multiplyExact(scale, exponent));
    }

    public BigDecimal add(BigDecimal other, MathContext context) {
        return add(other).round(context);
    }

    public BigDecimal subtract(BigDecimal other, MathContext context) {
        return subtract(other).round(context);
    }

    public BigDecimal multiply(BigDecimal other, MathContext context) {
        return multiply(other).round(context);
    }

    public BigDecimal pow(int exponent, MathContext context) {
        return exponent < 0 ? ONE.divide(pow(-exponent), context) : pow(exponent).round(context);
    }

    public BigDecimal divide(BigDecimal divisor, int newScale, RoundingMode mode) {
        BigInteger.require(divisor.signum() != 0, "/ by zero");
        int shift = newScale - scale + divisor.scale;
        return new BigDecimal(mode.divide(timesTenTo(shift), divisor.timesTenTo(-shift)), newScale);
    }

    public BigDecimal divide(BigDecimal divisor, int newScale, int mode) {
        return divide(divisor, newScale, RoundingMode.valueOf(mode));
    }

    public BigDecimal divide(BigDecimal divisor, RoundingMode mode) {
        return divide(divisor, scale, mode);
    }

    /** A quotient that ends has no more extra decimals than its divisor has bits. */
    public BigDecimal divide(BigDecimal divisor) {
        BigDecimal quotient = cutQuotient(divisor, divisor.unscaled.bitLength());
        BigInteger.require(quotient.multiply(divisor).compareTo(this) == 0,
                "Non-terminating decimal expansion; no exact representable decimal result.");
        return quotient.withoutZerosDownTo(scale - divisor.scale);
    }

    public BigDecimal divide(BigDecimal divisor, MathContext context) {
        if (context.getPrecision() == 0)
            return divide(divisor);
        BigDecimal quotient =
                cutQuotient(divisor, context.getPrecision() + divisor.precision() + 1);
        return quotient.roundCut(
                quotient.multiply(divisor).compareTo(this) == 0, scale - divisor.scale, context);
    }

    public BigDecimal divideToIntegralValue(BigDecimal divisor) {
        BigDecimal whole = cutQuotient(divisor, divisor.scale - scale);
        return whole.setScale(Math.max(0, scale - divisor.scale))
                .withoutZerosDownTo(scale - divisor.scale);
    }

    public BigDecimal remainder(BigDecimal divisor) { return divideAndRemainder(divisor)[1]; }

    public BigDecimal[] divideAndRemainder(BigDecimal divisor) {
        BigDecimal whole = divideToIntegralValue(divisor);
        return new BigDecimal[] {whole, subtract(whole.multiply(divisor))};
    }

    public BigDecimal sqrt(MathContext context) {
        BigInteger.require(signum() >= 0, "Attempted square root of negative BigDecimal");
        int rootScale = Math.floorDiv(scale, 2) + context.getPrecision() + 2;
        BigDecimal root = new BigDecimal(timesTenTo(2 * rootScale - scale).sqrt(), rootScale);
        boolean exact = root.pow(2).compareTo(this) == 0;
        BigInteger.require(exact || context.getPrecision() > 0, "Computed square root not exact.");
        return root.roundCut(exact, scale / 2, context);
    }

    public BigDecimal setScale(int newScale) {
        return setScale(newScale, RoundingMode.UNNECESSARY);
    }

    public BigDecimal setScale(int newScale, RoundingMode mode) {
        return divide(ONE, newScale, mode);
    }

    public BigDecimal setScale(int newScale, int mode) { return divide(ONE, newScale, mode); }

    /** Rounding up may carry into one more digit, which the second pass drops. */
    public BigDecimal round(MathContext context) {
        int excess = context.getPrecision() == 0 ? 0 : precision() - context.getPrecision();
        return excess <= 0 ? this
                           : setScale(scale - excess, context.getRoundingMode()).round(context);
    }

    public BigDecimal stripTrailingZeros() {
        return signum() == 0 ? ZERO : withoutZerosDownTo(Integer.MIN_VALUE);
    }

    public BigDecimal scaleByPowerOfTen(int power) {
        return new BigDecimal(unscaled, Math.subtractExact(scale, power));
    }

    public BigDecimal movePointRight(int places) {
        return scaleByPowerOfTen(places).setScale(Math.max(0, scale - places));
    }

    public BigDecimal movePointLeft(int places) { return movePointRight(-places); }

    public int compareTo(BigDecimal other) { return subtract(other).signum(); }

    public BigDecimal min(BigDecimal other) { return compareTo(other) <= 0 ? this : other; }

    public BigDecimal max(BigDecimal other) { return compareTo(other) >= 0 ? this : other; }

    public boolean equals(Object other) {
        return other instanceof BigDecimal && scale == ((BigDecimal) other).scale
                && unscaled.equals(((BigDecimal) other).unscaled);
    }

    public int hashCode() { return 31 * unscaled.hashCode() + scale; }

    public BigInteger toBigInteger() { return setScale(0, RoundingMode.DOWN).unscaled; }

    public BigInteger toBigIntegerExact() { return setScale(0).unscaled; }

    public int intValue() { return toBigInteger().intValue(); }

    public long longValue() { return toBigInteger().longValue(); }

    public int intValueExact() { return toBigIntegerExact().intValueExact(); }

    public long longValueExact() { return toBigIntegerExact().longValueExact(); }

    public float floatValue() { return Float.parseFloat(toString()); }

    public double doubleValue() { return Double.parseDouble(toString()); }

    public String toPlainString() {
        if (scale <= 0)
            return timesTenTo(-scale).toString();
        String digits = unscaled.abs().toString();
        StringBuilder text = new StringBuilder(signum() < 0 ? "-" : "")
                                     .append("0".repeat(Math.max(0, scale + 1 - digits.length())))
                                     .append(digits);
        return text.insert(text.length() - scale, '.').toString();
    }

    public String toString() {
        int decimals = precision() - 1;
        long exponent = (long) decimals - scale;
        if (scale >= 0 && exponent >= -6)
            return toPlainString();
        return new BigDecimal(unscaled, decimals).toPlainString() + (exponent < 0 ? "E" : "E+")
                + exponent;
    }

    private static BigDecimal parse(String text) {
        int mark = Math.max(text.indexOf('e'), text.indexOf('E'));
        String mantissa = mark < 0 ? text : text.substring(0, mark);
        int point = mantissa.indexOf('.');
        String fraction = point < 0 ? "" : mantissa.substring(point + 1);
        if (fraction.startsWith("-") || fraction.startsWith("+"))
            throw new NumberFormatException("For input string: \"" + text + "\"");
        return new BigDecimal(
                new BigInteger(point < 0 ? mantissa : mantissa.substring(0, point) + fraction),
                fraction.length() - (mark < 0 ? 0 : Integer.parseInt(text.substring(mark + 1))));
    }

    private static BigDecimal exactly(double value) {
        if (!Double.isFinite(value))
            throw new NumberFormatException("Infinite or NaN");
        int power = Math.getExponent(value) - 52;
        BigInteger significand = BigInteger.valueOf((long) Math.scalb(value, -power));
        return power >= 0
                ? new BigDecimal(significand.shiftLeft(power))
                : new BigDecimal(significand.multiply(BigInteger.valueOf(5).pow(-power)), -power)
                          .withoutZerosDownTo(0);
    }

    /** A negative power counts as zero. */
    private BigInteger timesTenTo(int power) {
        return power <= 0 ? unscaled : unscaled.multiply(BigInteger.TEN.pow(power));
    }

    private BigDecimal cutQuotient(BigDecimal divisor, int extraDecimals) {
        BigInteger.require(
                divisor.signum() != 0, signum() == 0 ? "Division undefined" : "Division by zero");
        return divide(divisor, scale - divisor.scale + extraDecimals, RoundingMode.DOWN);
    }

    /**
     * Rounds a result that was cut off past the precision. A last digit 1 stands for what was
     * lost.
     */
    private BigDecimal roundCut(boolean exact, int preferredScale, MathContext context) {
        return exact ? withoutZerosDownTo(preferredScale).round(context)
                     : add(valueOf(signum(), scale + 1)).round(context);
    }

    private BigDecimal withoutZerosDownTo(int leastScale) {
        BigDecimal value = this;
        while (value.scale > leastScale && value.unscaled.remainder(BigInteger.TEN).signum() == 0)
            value = new BigDecimal(value.unscaled.divide(BigInteger.TEN), value.scale - 1);
        return value;
    }
}
