package java.util.concurrent;

import java.io.Serializable;
import rtvm.internal.Monitors;

/** A count of permits. Fairness is accepted, but not provided. */
public class Semaphore implements Serializable {
    private int permits;

    public Semaphore(int permits) { this.permits = permits; }

    public Semaphore(int permits, boolean fair) { this(permits); }

    public void acquire() throws InterruptedException { acquire(1); }

    public void acquire(int count) throws InterruptedException {
        tryAcquire(count, Monitors.FOREVER, TimeUnit.NANOSECONDS);
    }

    public synchronized void acquireUninterruptibly() {
        Monitors.awaitUninterruptibly(this, this::tryAcquire);
    }

    public boolean tryAcquire() { return tryAcquire(1); }

    public synchronized boolean tryAcquire(int count) {
        if (permits < checked(count))
            return false;
        permits -= count;
        return true;
    }

    public boolean tryAcquire(long time, TimeUnit unit) throws InterruptedException {
        return tryAcquire(1, time, unit);
    }

    public synchronized boolean tryAcquire(int count, long time, TimeUnit unit)
            throws InterruptedException {
        return Monitors.await(this, unit.toNanos(time), () -> tryAcquire(count));
    }

    public void release() { release(1); }

    public synchronized void release(int count) {
        permits += checked(count);
        notifyAll();
    }

    public synchronized int availablePermits() { return permits; }

    private static int checked(int count) {
        if (count < 0)
            throw new IllegalArgumentException();
        return count;
    }
}
