package java.util.concurrent.locks;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** A lock for many readers or one writer. Fairness is accepted, but not provided. */
public class ReentrantReadWriteLock implements ReadWriteLock, Serializable {
    /** How often each reader holds the lock. It is also the monitor of both locks. */
    private final Map<Thread, Integer> readers = new HashMap<>();
    private final ReadLock readLock = new ReadLock(this);
    private final WriteLock writeLock = new WriteLock(this);

    public ReentrantReadWriteLock() {}

    public ReentrantReadWriteLock(boolean fair) {}

    public ReadLock readLock() { return readLock; }

    public WriteLock writeLock() { return writeLock; }

    public boolean isWriteLocked() { return writeLock.hasOwner(); }

    public boolean isWriteLockedByCurrentThread() { return writeLock.isHeldByCurrentThread(); }

    public int getReadLockCount() {
        synchronized (readers) { return readers.values().stream().reduce(0, Integer::sum); }
    }

    /** The readers' half. */
    public static class ReadLock extends MonitorLock implements Lock {
        private final ReentrantReadWriteLock pair;

        protected ReadLock(ReentrantReadWriteLock pair) {
            super(pair.readers);
            this.pair = pair;
        }

        public void unlock() {
            synchronized (monitor) {
                if (!pair.readers.containsKey(Thread.currentThread()))
                    throw new IllegalMonitorStateException();
                pair.readers.compute(
                        Thread.currentThread(), (thread, holds) -> holds == 1 ? null : holds - 1);
                monitor.notifyAll();
            }
        }

        public Condition newCondition() { throw new UnsupportedOperationException(); }

        boolean take() {
            if (pair.isWriteLocked() && !pair.isWriteLockedByCurrentThread())
                return false;
            pair.readers.merge(Thread.currentThread(), 1, Integer::sum);
            return true;
        }
    }

    /** The writer's half. */
    public static class WriteLock extends ExclusiveLock implements Lock {
        private final Map<Thread, Integer> readers;

        protected WriteLock(ReentrantReadWriteLock pair) {
            super(pair.readers);
            readers = pair.readers;
        }

        boolean take() { return (readers.isEmpty() || isHeldByCurrentThread()) && super.take(); }
    }
}
