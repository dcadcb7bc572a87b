package java.util.concurrent.locks;

/** A pair of locks: one for many readers, one for a single writer. */
public interface ReadWriteLock {
    Lock readLock();

    Lock writeLock();
}
