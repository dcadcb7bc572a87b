package java.util.concurrent.locks;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import rtvm.internal.Monitors;

/** A lock that one thread at a time holds, any number of times. */
abstract class ExclusiveLock extends MonitorLock {
    private volatile Thread owner;
    private int holds;

    ExclusiveLock(Object monitor) { super(monitor); }

    public void unlock() {
        synchronized (monitor) {
            checkOwner();
            if (--holds == 0)
                release();
        }
    }

    public boolean isHeldByCurrentThread() { return owner == Thread.currentThread(); }

    public int getHoldCount() { return isHeldByCurrentThread() ? holds : 0; }

    public Condition newCondition() { return new WaitQueue(); }
    final boolean hasOwner() { return owner != null; }

    boolean take() {
        if (owner != null && !isHeldByCurrentThread())
            return false;
        owner = Thread.currentThread();
        holds++;
        return true;
    }

    private void checkOwner() {
        if (!isHeldByCurrentThread())
            throw new IllegalMonitorStateException();
    }

    private void release() {
        owner = null;
        holds = 0;
        monitor.notifyAll();
    }

    private final class WaitQueue implements Condition {
        private final Set<Thread> waiting = new LinkedHashSet<>();

        public void await() throws InterruptedException {
            await(Monitors.FOREVER, TimeUnit.NANOSECONDS);
        }

        public long awaitNanos(long nanos) throws InterruptedException {
            long start = System.nanoTime();
            await(nanos, TimeUnit.NANOSECONDS);
            return nanos - (System.nanoTime() - start);
        }

        public boolean await(long time, TimeUnit unit) throws InterruptedException {
            synchronized (monitor) {
                int held = leave();
                try {
                    return Monitors.await(monitor, unit.toNanos(time), this::isSignalled);
                } finally {
                    comeBack(held);
                }
            }
        }

        public void awaitUninterruptibly() {
            synchronized (monitor) {
                int held = leave();
                Monitors.awaitUninterruptibly(monitor, this::isSignalled);
                comeBack(held);
            }
        }
        // The waiters wake when the caller releases the lock.
        public void signal() {
            synchronized (monitor) {
                checkOwner();
                if (!waiting.isEmpty())
                    waiting.remove(waiting.iterator().next());
            }
        }

        public void signalAll() {
            synchronized (monitor) {
                checkOwner();
                waiting.clear();
            }
        }

        private boolean isSignalled() { return !waiting.contains(Thread.currentThread()); }

        private int leave() {
            checkOwner();
            int held = holds;
            waiting.add(owner);
            release();
            return held;
        }

        private void comeBack(int held) {
            waiting.remove(Thread.currentThread());
            Monitors.awaitUninterruptibly(monitor, ExclusiveLock.this::take);
            holds = held;
        }
    }
}
