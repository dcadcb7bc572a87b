package java.lang;

/** A thread-local variable whose value passes to the threads that a thread creates. */
public class InheritableThreadLocal<T> extends ThreadLocal<T> {
    public InheritableThreadLocal() {}

    protected T childValue(T parentValue) { return parentValue; }
}
