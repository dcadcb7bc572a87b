package java.text;

import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;

/** Writes numbers in English, with limits on their digits. */
public abstract class NumberFormat extends Format {
    int minWhole;
    int minDecimals;
    int maxDecimals;
    int groupSize;
    boolean grouping;
    RoundingMode rounding = RoundingMode.HALF_EVEN;

    NumberFormat() {}

    public static final NumberFormat getInstance() { return new DecimalFormat(); }

    public static NumberFormat getInstance(Locale locale) { return getInstance(); }

    public static final NumberFormat getNumberInstance() { return getInstance(); }

    public static NumberFormat getNumberInstance(Locale locale) { return getInstance(); }

    public static final NumberFormat getIntegerInstance() { return new DecimalFormat("#,##0"); }

    public static final NumberFormat getPercentInstance() { return new DecimalFormat("#,##0%"); }

    public final String format(double value) { return text(value); }

    public final String format(long value) { return text(value); }

    public void setGroupingUsed(boolean on) { grouping = on; }

    public void setRoundingMode(RoundingMode mode) { rounding = Objects.requireNonNull(mode); }

    public void setMinimumIntegerDigits(int count) { minWhole = Math.max(0, count); }

    public void setMinimumFractionDigits(int count) {
        minDecimals = Math.max(0, count);
        maxDecimals = Math.max(minDecimals, maxDecimals);
    }

    public void setMaximumFractionDigits(int count) {
        maxDecimals = Math.max(0, count);
        minDecimals = Math.min(minDecimals, maxDecimals);
    }
}
