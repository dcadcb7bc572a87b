package java.util.concurrent.locks;

import java.util.HashSet;
import java.util.Set;
import rtvm.internal.Monitors;

/** Parks and wakes threads. All share one monitor. */
public class LockSupport {
    private static final Set<Thread> PERMITS = new HashSet<>();

    private LockSupport() {}

    public static void park() { parkNanos(Monitors.FOREVER); }

    public static void park(Object blocker) { park(); }

    public static void parkNanos(long nanos) {
        Thread self = Thread.currentThread();
        synchronized (PERMITS) {
            try {
                Monitors.await(PERMITS, nanos, () -> PERMITS.remove(self));
            } catch (InterruptedException e) {
                self.interrupt();
            }
        }
    }

    public static void unpark(Thread thread) {
        synchronized (PERMITS) {
            if (thread != null)
                PERMITS.add(thread);
            PERMITS.removeIf(holder -> !holder.isAlive());
            PERMITS.notifyAll();
        }
    }
}
