package java.lang;

/** The root of the class hierarchy. */
public class Object {
    public Object() {}

    public final native Class<?> getClass();

    public native int hashCode();

    public boolean equals(Object other) { return this == other; }

    protected Object clone() throws CloneNotSupportedException {
        if (!(this instanceof Cloneable))
            throw new CloneNotSupportedException(getClass().getName());
        return clone0();
    }

    public String toString() {
        return getClass().getName() + "@" + Integer.toHexString(hashCode());
    }

    public final native void notify();

    public final native void notifyAll();

    public final void wait() throws InterruptedException { wait(0); }

    public final void wait(long millis) throws InterruptedException {
        if (millis < 0)
            throw new IllegalArgumentException("timeout value is negative");
        wait0(millis);
        if (Thread.interrupted())
            throw new InterruptedException();
    }

    public final void wait(long millis, int nanos) throws InterruptedException {
        wait(Thread.roundUpToMillis(millis, nanos));
    }

    protected void finalize() throws Throwable {}

    /** A shallow copy of this object or array. */
    private native Object clone0();

    /** Waits for ever if millis is 0. Returns early while Thread.interrupted is set. */
    private native void wait0(long millis);
}
