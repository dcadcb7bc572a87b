package java.util.concurrent.locks;

import java.io.Serializable;
import java.util.concurrent.TimeUnit;
import rtvm.internal.Monitors;

/** A lock whose state is guarded by a monitor. It is not fair. */
abstract class MonitorLock implements Lock, Serializable {
    final Object monitor;

    MonitorLock(Object monitor) { this.monitor = monitor; }

    public void lock() {
        synchronized (monitor) {
            if (!take())
                Monitors.awaitUninterruptibly(monitor, this::take);
        }
    }

    public void lockInterruptibly() throws InterruptedException {
        tryLock(Monitors.FOREVER, TimeUnit.NANOSECONDS);
    }

    public boolean tryLock() {
        synchronized (monitor) { return take(); }
    }

    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        synchronized (monitor) { return Monitors.await(monitor, unit.toNanos(time), this::take); }
    }

    /** Takes the lock if it can be had now. The caller holds the monitor. */
    abstract boolean take();
}
