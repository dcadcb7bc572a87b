package java.util.concurrent.atomic;

import java.io.Serializable;

/** A boolean variable with atomic updates. */
public class AtomicBoolean implements Serializable {
    private final AtomicInteger bit;

    public AtomicBoolean() { this(false); }

    public AtomicBoolean(boolean initial) { bit = new AtomicInteger(initial ? 1 : 0); }

    public final boolean get() { return bit.get() != 0; }

    public final void set(boolean next) { bit.set(next ? 1 : 0); }

    public final boolean getAndSet(boolean next) { return bit.getAndSet(next ? 1 : 0) != 0; }

    public final boolean compareAndSet(boolean expected, boolean next) {
        return bit.compareAndSet(expected ? 1 : 0, next ? 1 : 0);
    }

    public String toString() { return String.valueOf(get()); }
}
