package java.util.concurrent.locks;

/** A lock that its holder may take again. Fairness is accepted, but not provided. */
public class ReentrantLock extends ExclusiveLock implements Lock {
    public ReentrantLock() { super(new Object()); }

    public ReentrantLock(boolean fair) { this(); }

    public boolean isLocked() { return hasOwner(); }
}
