package java.lang;

/** A thread of execution, run by one POSIX thread. */
public class Thread implements Runnable {
    public static final int MIN_PRIORITY = 1;
    public static final int NORM_PRIORITY = 5;
    public static final int MAX_PRIORITY = 10;
    // The values of the status field, which are the ordinals of State.
    private static final int NEW = 0;
    private static final int RUNNABLE = 1;
    private static final int TERMINATED = 5;
    private static int nextNumber;
    private static long lastId;
    private static volatile UncaughtExceptionHandler defaultHandler;

    /** The values of this thread's ThreadLocal variables. */
    ThreadLocal.Table locals;

    /** Owned by the VM: the address of its own record of this thread while it runs. */
    private long vmThread;

    /**
     * An ordinal of State. The VM may set BLOCKED, WAITING and TIMED_WAITING, and restore
     * RUNNABLE.
     */
    private volatile int status;

    /** Only Java code writes this. The VM reads it before it sleeps or waits, and when woken. */
    private volatile boolean interrupted;
    private volatile String name;
    private boolean daemon;
    private int priority = NORM_PRIORITY;
    private long stackSize;
    private final long id = newId();
    private Runnable target;
    private ClassLoader contextLoader;
    private volatile UncaughtExceptionHandler handler;

    /** Where a thread is in its life. */
    public enum State { NEW, RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }

    /** Told of an exception that ends a thread. */
    public interface UncaughtExceptionHandler {
        void uncaughtException(Thread thread, Throwable exception);
    }

    public Thread() { this((Runnable) null); }

    public Thread(Runnable target) { this(target, "Thread-" + newNumber()); }

    public Thread(String name) { this((Runnable) null, name); }

    public Thread(Runnable target, String name) { this(null, target, name, 0); }

    public Thread(ThreadGroup group, Runnable target) { this(target); }

    public Thread(ThreadGroup group, String name) { this(name); }

    public Thread(ThreadGroup group, Runnable target, String name) { this(target, name); }

    public Thread(ThreadGroup group, Runnable target, String name, long stackSize) {
        Thread parent = currentThread();
        setName(name);
        this.target = target;
        this.stackSize = stackSize;
        daemon = parent.daemon;
        priority = parent.priority;
        contextLoader = parent.contextLoader;
        locals = parent.locals == null ? null : parent.locals.inherit();
    }

    /** Called by the VM for a thread that it started itself, such as the main thread. */
    private Thread(String name, boolean daemon) {
        this.name = name;
        this.daemon = daemon;
        status = RUNNABLE;
    }

    public static native Thread currentThread();

    public static native void yield();

    public static native boolean holdsLock(Object object);

    public static void onSpinWait() {}

    public static void sleep(long millis) throws InterruptedException {
        if (millis < 0)
            throw new IllegalArgumentException("timeout value is negative");
        if (millis > 0)
            sleep0(millis);
        if (interrupted())
            throw new InterruptedException("sleep interrupted");
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        sleep(roundUpToMillis(millis, nanos));
    }

    public static boolean interrupted() {
        Thread self = currentThread();
        if (!self.interrupted)
            return false;
        self.interrupted = false;
        return true;
    }

    public static void dumpStack() { new Exception("Stack trace").printStackTrace(); }

    public static UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
        return defaultHandler;
    }

    public static void setDefaultUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        defaultHandler = handler;
    }

    public synchronized void start() {
        if (status != NEW)
            throw new IllegalThreadStateException();
        status = RUNNABLE;
        try {
            start0(daemon, stackSize);
        } catch (OutOfMemoryError e) {
            status = NEW;
            throw e;
        }
    }

    public void run() {
        if (target != null)
            target.run();
    }

    public void interrupt() {
        interrupted = true;
        interrupt0();
    }

    public boolean isInterrupted() { return interrupted; }

    public final boolean isAlive() {
        int now = status;
        return now != NEW && now != TERMINATED;
    }

    public State getState() { return State.values()[status]; }

    public final synchronized void join() throws InterruptedException {
        while (isAlive())
            wait();
    }

    public final synchronized void join(long millis) throws InterruptedException {
        if (millis < 0)
            throw new IllegalArgumentException("timeout value is negative");
        if (millis == 0)
            join();
        long start = System.nanoTime();
        for (long left = millis; left > 0 && isAlive();
                left = millis - (System.nanoTime() - start) / 1_000_000)
            wait(left);
    }

    public final void join(long millis, int nanos) throws InterruptedException {
        join(roundUpToMillis(millis, nanos));
    }

    public final String getName() { return name; }

    public final void setName(String name) {
        if (name == null)
            throw new NullPointerException("name cannot be null");
        this.name = name;
    }

    public long getId() { return id; }

    public final boolean isDaemon() { return daemon; }

    public final void setDaemon(boolean on) {
        if (isAlive())
            throw new IllegalThreadStateException();
        daemon = on;
    }

    public final int getPriority() { return priority; }

    public final void setPriority(int priority) {
        if (priority < MIN_PRIORITY || priority > MAX_PRIORITY)
            throw new IllegalArgumentException();
        this.priority = priority;
    }

    public final ThreadGroup getThreadGroup() {
        return status == TERMINATED ? null : ThreadGroup.MAIN;
    }

    public ClassLoader getContextClassLoader() {
        return contextLoader != null ? contextLoader : ClassLoader.getSystemClassLoader();
    }

    public void setContextClassLoader(ClassLoader loader) { contextLoader = loader; }

    public UncaughtExceptionHandler getUncaughtExceptionHandler() {
        return handler != null ? handler : getThreadGroup();
    }

    public void setUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        this.handler = handler;
    }

    /** The frames of the calling thread; another thread's are not available. */
    public StackTraceElement[] getStackTrace() {
        return this == currentThread() ? new Throwable().getStackTrace() : new StackTraceElement[0];
    }

    public String toString() {
        return "Thread[" + name + "," + priority + "," + (status == TERMINATED ? "" : "main") + "]";
    }

    static long roundUpToMillis(long millis, int nanos) {
        if (nanos < 0 || nanos > 999_999)
            throw new IllegalArgumentException("nanosecond timeout value out of range");
        return nanos > 0 && millis >= 0 && millis < Long.MAX_VALUE ? millis + 1 : millis;
    }

    private static synchronized int newNumber() { return nextNumber++; }

    private static synchronized long newId() { return ++lastId; }

    /** Called by the VM on the new thread: its whole life. */
    private void runThread() {
        try {
            run();
        } catch (Throwable e) {
            dispatchUncaughtException(e);
        } finally {
            exit();
        }
    }

    /** Also called by the VM, when the main method throws. */
    private void dispatchUncaughtException(Throwable exception) {
        try {
            getUncaughtExceptionHandler().uncaughtException(this, exception);
        } catch (Throwable e) {
            System.err.println("\nException: " + e.getClass().getName()
                    + " thrown from the UncaughtExceptionHandler in thread \"" + name + "\"");
        }
    }

    /** Also called by the VM, when the main method has ended. */
    private synchronized void exit() {
        target = null;
        locals = null;
        status = TERMINATED;
        notifyAll();
    }

    /** Starts a thread that calls runThread. A stack size of 0 asks for the default. */
    private native void start0(boolean isDaemon, long stackBytes);

    /** Wakes this thread from sleep0 or Object.wait0, if it runs. */
    private native void interrupt0();

    /** Returns early while the interrupted field is set. */
    private static native void sleep0(long millis);
}
