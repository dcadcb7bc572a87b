package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** A reference whose updates are made atomic by its monitor. */
public class AtomicReference<V> implements Serializable {
    private volatile V value;

    public AtomicReference() {}

    public AtomicReference(V initial) { value = initial; }

    public final V get() { return value; }

    public final synchronized void set(V next) { value = next; }

    public final void lazySet(V next) { set(next); }

    public final synchronized V getAndSet(V next) {
        V old = value;
        value = next;
        return old;
    }

    public final synchronized boolean compareAndSet(V expected, V next) {
        if (value != expected)
            return false;
        value = next;
        return true;
    }

    public final V getAndUpdate(UnaryOperator<V> function) { return update(function, false); }

    public final V updateAndGet(UnaryOperator<V> function) { return update(function, true); }

    public final V getAndAccumulate(V operand, BinaryOperator<V> function) {
        return update(old -> function.apply(old, operand), false);
    }

    public final V accumulateAndGet(V operand, BinaryOperator<V> function) {
        return update(old -> function.apply(old, operand), true);
    }

    public String toString() { return String.valueOf(value); }

    private V update(UnaryOperator<V> function, boolean returnNew) {
        while (true) {
            V old = value;
            V next = function.apply(old);
            if (compareAndSet(old, next))
                return returnNew ? next : old;
        }
    }
}
