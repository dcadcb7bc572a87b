package rtvm.internal;

import java.util.function.BooleanSupplier;

/**
 * Waits on a monitor, which the caller holds, for a condition that others signal with notifyAll.
 */
public final class Monitors {
    public static final long FOREVER = Long.MAX_VALUE;

    private Monitors() {}

    /** Returns whether the condition came to hold in time. */
    public static boolean await(Object monitor, long nanos, BooleanSupplier condition)
            throws InterruptedException {
        if (Thread.interrupted())
            throw new InterruptedException();
        long start = nanos == FOREVER ? 0 : System.nanoTime();
        while (!condition.getAsBoolean()) {
            long left = nanos == FOREVER ? FOREVER : nanos - (System.nanoTime() - start);
            if (left <= 0)
                return false;
            monitor.wait(left == FOREVER ? 0 : (left - 1) / 1_000_000 + 1);
        }
        return true;
    }

    /** An interrupt stays pending. */
    public static void awaitUninterruptibly(Object monitor, BooleanSupplier condition) {
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            try {
                monitor.wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted)
            Thread.currentThread().interrupt();
    }
}
