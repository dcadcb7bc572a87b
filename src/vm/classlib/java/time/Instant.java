package java.time;

import java.io.Serializable;

/** A point in time, within 292 years of 1970. */
public final class Instant
        implements java.time.temporal.Temporal, Comparable<Instant>, Serializable {
    public static final Instant EPOCH = ofEpochMilli(0);
    final Duration sinceEpoch;

    private Instant(Duration sinceEpoch) { this.sinceEpoch = sinceEpoch; }

    public static Instant now() { return ofEpochMilli(System.currentTimeMillis()); }

    public static Instant ofEpochMilli(long millis) {
        return new Instant(Duration.ofMillis(millis));
    }

    public static Instant ofEpochSecond(long seconds) {
        return new Instant(Duration.ofSeconds(seconds));
    }

    public long toEpochMilli() { return sinceEpoch.toMillis(); }

    public long getEpochSecond() { return sinceEpoch.getSeconds(); }

    public int getNano() { return sinceEpoch.getNano(); }

    public Instant plusSeconds(long seconds) {
        return new Instant(sinceEpoch.plusSeconds(seconds));
    }

    public Instant plusMillis(long millis) { return new Instant(sinceEpoch.plusMillis(millis)); }

    public boolean isBefore(Instant other) { return compareTo(other) < 0; }

    public boolean isAfter(Instant other) { return compareTo(other) > 0; }

    public int compareTo(Instant other) { return sinceEpoch.compareTo(other.sinceEpoch); }

    public boolean equals(Object other) {
        return other instanceof Instant && compareTo((Instant) other) == 0;
    }

    public int hashCode() { return sinceEpoch.hashCode(); }

    /** Finds the date by counting whole years, then whole months. */
    public String toString() {
        long day = Math.floorDiv(getEpochSecond(), 86_400);
        int second = Math.floorMod(getEpochSecond(), 86_400);
        int year = 1970;
        int month = 1;
        while (day < 0)
            day += 337 + daysOf(--year, 2);
        while (day >= 337 + daysOf(year, 2))
            day -= 337 + daysOf(year++, 2);
        while (day >= daysOf(year, month))
            day -= daysOf(year, month++);
        return String.format("%d-%02d-%02dT%02d:%02d:%02d%sZ", year, month, day + 1, second / 3600,
                second / 60 % 60, second % 60,
                getNano() == 0 ? "" : String.format(".%03d", getNano() / 1_000_000));
    }

    private static int daysOf(int year, int month) {
        if (month != 2)
            return 30 + (month + month / 8) % 2;
        return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
    }
}
