package rtvm;

import java.util.Objects;

/**
 * Lets Java code add its own zones to rtvm's reports, and time a block. In a VM built without
 * probes, the zones do nothing.
 *
 * <pre>
 * static final Timing.Timer PARSE = Timing.timer("app.parse");
 *
 * try (Timing.Zone zone = PARSE.open()) { ... }
 * System.err.println(Timing.time("warm-up", () -&gt; warmUp()));
 * </pre>
 */
public final class Timing {
    private Timing() {}

    /** Finds or makes a timer. The part of the name before the first dot is its subsystem. */
    public static Timer timer(String name) {
        return new Timer(timer0(Objects.requireNonNull(name)));
    }

    /** Opens a zone of the named timer. In hot code, keep the Timer instead. */
    public static Zone zone(String name) { return timer(name).open(); }

    /** Runs the block, and returns a line such as "0.606588 seconds (3.75% gc time)". */
    public static String time(Runnable block) { return time(null, block); }

    /** The same, with a message in front. */
    public static String time(String message, Runnable block) {
        long measurement = beginMeasurement();
        String summary;
        try {
            block.run();
        } finally {
            summary = endMeasurement(measurement, message);
        }
        return summary;
    }

    private static native int timer0(String name);

    private static native void push(int timer);

    private static native void pop(int timer);

    private static native long beginMeasurement();

    /** Frees the measurement, and returns its summary. */
    private static native String endMeasurement(long measurement, String message);

    /** A row of the reports. Any thread may open zones of it, and they may nest. */
    public static final class Timer {
        private final Zone zone;

        private Timer(int index) { zone = new Zone(index); }

        /** Allocates nothing. Close the zone once, on the same thread. */
        public Zone open() {
            push(zone.timer);
            return zone;
        }
    }

    /** An open zone, for the try statement to close. */
    public static final class Zone implements AutoCloseable {
        private final int timer;

        private Zone(int timer) { this.timer = timer; }

        @Override
        public void close() {
            pop(timer);
        }
    }
}
