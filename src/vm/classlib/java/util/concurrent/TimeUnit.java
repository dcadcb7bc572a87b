package java.util.concurrent;

/** A unit of time. Conversions truncate, and saturate instead of overflowing. */
public enum TimeUnit {
    NANOSECONDS(1),
    MICROSECONDS(1_000),
    MILLISECONDS(1_000_000),
    SECONDS(1_000_000_000),
    MINUTES(60_000_000_000L),
    HOURS(3_600_000_000_000L),
    DAYS(86_400_000_000_000L);

    private final long nanos;

    TimeUnit(long nanos) { this.nanos = nanos; }

    public long convert(long duration, TimeUnit unit) {
        if (unit.nanos <= nanos)
            return duration / (nanos / unit.nanos);
        long ratio = unit.nanos / nanos;
        return duration > Long.MAX_VALUE / ratio    ? Long.MAX_VALUE
                : duration < Long.MIN_VALUE / ratio ? Long.MIN_VALUE
                                                    : duration * ratio;
    }

    public long toNanos(long duration) { return NANOSECONDS.convert(duration, this); }

    public long toMicros(long duration) { return MICROSECONDS.convert(duration, this); }

    public long toMillis(long duration) { return MILLISECONDS.convert(duration, this); }

    public long toSeconds(long duration) { return SECONDS.convert(duration, this); }

    public long toMinutes(long duration) { return MINUTES.convert(duration, this); }

    public long toHours(long duration) { return HOURS.convert(duration, this); }

    public long toDays(long duration) { return DAYS.convert(duration, this); }

    public void sleep(long duration) throws InterruptedException {
        if (duration > 0)
            Thread.sleep(toMillis(duration), (int) (toNanos(duration) % MILLISECONDS.nanos));
    }
}
