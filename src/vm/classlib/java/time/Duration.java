package java.time;

import java.io.Serializable;
import java.math.BigDecimal;

/** A length of time in nanoseconds, of up to 292 years. */
public final class Duration implements Comparable<Duration>, Serializable {
    public static final Duration ZERO = ofNanos(0);
    private static final long MILLI = 1_000_000;
    private static final long SECOND = 1000 * MILLI;
    private static final long MINUTE = 60 * SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private final long nanos;

    private Duration(long nanos) { this.nanos = nanos; }

    public static Duration ofNanos(long nanos) { return new Duration(nanos); }

    public static Duration ofMillis(long millis) { return ofNanos(MILLI).multipliedBy(millis); }

    public static Duration ofSeconds(long seconds) { return ofNanos(SECOND).multipliedBy(seconds); }

    public static Duration ofMinutes(long minutes) { return ofNanos(MINUTE).multipliedBy(minutes); }

    public static Duration ofHours(long hours) { return ofNanos(HOUR).multipliedBy(hours); }

    public static Duration ofDays(long days) { return ofNanos(DAY).multipliedBy(days); }

    public static Duration between(
            java.time.temporal.Temporal start, java.time.temporal.Temporal end) {
        return ((Instant) end).sinceEpoch.minus(((Instant) start).sinceEpoch);
    }

    public long toNanos() { return nanos; }

    public long toMillis() { return nanos / MILLI; }

    public long toSeconds() { return getSeconds(); }

    public long toMinutes() { return getSeconds() / (MINUTE / SECOND); }

    public long toHours() { return getSeconds() / (HOUR / SECOND); }

    public long toDays() { return getSeconds() / (DAY / SECOND); }

    public long getSeconds() { return Math.floorDiv(nanos, SECOND); }

    public int getNano() { return (int) Math.floorMod(nanos, SECOND); }

    public boolean isZero() { return nanos == 0; }

    public boolean isNegative() { return nanos < 0; }

    public Duration plus(Duration other) { return ofNanos(Math.addExact(nanos, other.nanos)); }

    public Duration minus(Duration other) { return plus(other.negated()); }

    public Duration plusSeconds(long seconds) { return plus(ofSeconds(seconds)); }

    public Duration plusMillis(long millis) { return plus(ofMillis(millis)); }

    public Duration multipliedBy(long factor) { return ofNanos(Math.multiplyExact(nanos, factor)); }

    public Duration dividedBy(long divisor) { return ofNanos(nanos / divisor); }

    public Duration negated() { return multipliedBy(-1); }

    public int compareTo(Duration other) { return Long.compare(nanos, other.nanos); }

    public boolean equals(Object other) {
        return other instanceof Duration && nanos == ((Duration) other).nanos;
    }

    public int hashCode() { return Long.hashCode(getSeconds()) + 51 * getNano(); }

    public String toString() {
        long minutes = nanos % HOUR / MINUTE;
        String seconds = BigDecimal.valueOf(nanos % MINUTE, 9).stripTrailingZeros().toPlainString();
        return "PT" + (nanos / HOUR == 0 ? "" : nanos / HOUR + "H")
                + (minutes == 0 ? "" : minutes + "M")
                + (nanos % MINUTE == 0 && nanos != 0 ? "" : seconds + "S");
    }
}
