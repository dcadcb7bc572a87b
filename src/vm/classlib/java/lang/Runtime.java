package java.lang;

import java.util.ArrayList;

/** The VM's memory, and the way out of it. */
public class Runtime {
    private static final Runtime INSTANCE = new Runtime();
    private static ArrayList<Thread> hooks;
    private static boolean shuttingDown;

    private Runtime() {}

    public static Runtime getRuntime() { return INSTANCE; }

    public native void gc();

    public native void runFinalization();

    public native long freeMemory();

    public native long totalMemory();

    public native long maxMemory();

    public native int availableProcessors();

    /** Ends the process, after the VM has written its reports. */
    public native void halt(int status);

    public void exit(int status) {
        synchronized (Runtime.class) {
            runShutdownHooks();
            halt(status);
        }
    }

    public synchronized void addShutdownHook(Thread hook) {
        if (shuttingDown)
            throw new IllegalStateException("Shutdown in progress");
        if (hooks == null)
            hooks = new ArrayList<>();
        if (hook.isAlive() || hooks.contains(hook))
            throw new IllegalArgumentException(
                    hook.isAlive() ? "Hook already running" : "Hook previously registered");
        hooks.add(hook);
    }

    public synchronized boolean removeShutdownHook(Thread hook) {
        if (shuttingDown)
            throw new IllegalStateException("Shutdown in progress");
        return hooks != null && hooks.remove(hook);
    }

    /** Also called by the VM, when the last thread that is no daemon has ended. */
    private static synchronized void runShutdownHooks() {
        synchronized (INSTANCE) {
            if (shuttingDown)
                return;
            shuttingDown = true;
        }
        if (hooks == null)
            return;
        for (Thread hook : hooks)
            hook.start();
        for (Thread hook : hooks)
            awaitEnd(hook);
    }

    private static void awaitEnd(Thread hook) {
        while (hook.isAlive()) {
            try {
                hook.join();
            } catch (InterruptedException e) {
                // An interrupt does not cut the shutdown short.
                continue;
            }
        }
    }
}
