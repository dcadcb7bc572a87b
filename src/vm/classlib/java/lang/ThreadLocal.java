package java.lang;

import java.util.HashMap;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A variable of which each thread has its own copy. A value lives until it is removed or its
 * thread ends.
 */
public class ThreadLocal<T> {
    public ThreadLocal() {}

    public static <S> ThreadLocal<S> withInitial(Supplier<? extends S> supplier) {
        Objects.requireNonNull(supplier);
        return new ThreadLocal<S>() {
            @Override
            protected S initialValue() {
                return supplier.get();
            }
        };
    }

    @SuppressWarnings("unchecked")
    public T get() {
        Table table = table();
        T value = (T) table.get(this);
        if (value == null && !table.containsKey(this)) {
            value = initialValue();
            table.put(this, value);
        }
        return value;
    }

    public void set(T value) { table().put(this, value); }

    public void remove() { table().remove(this); }

    protected T initialValue() { return null; }

    private static Table table() {
        Thread thread = Thread.currentThread();
        if (thread.locals == null)
            thread.locals = new Table();
        return thread.locals;
    }

    /** One thread's values. */
    static final class Table extends HashMap<ThreadLocal<?>, Object> {
        @SuppressWarnings("unchecked")
        Table inherit() {
            Table child = new Table();
            for (ThreadLocal<?> variable : keySet())
                if (variable instanceof InheritableThreadLocal)
                    child.put(variable,
                            ((InheritableThreadLocal<Object>) variable).childValue(get(variable)));
            return child;
        }
    }
}
