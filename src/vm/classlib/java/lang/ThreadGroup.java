package java.lang;

/** The one group that all threads belong to, and their last handler of uncaught exceptions. */
public class ThreadGroup implements Thread.UncaughtExceptionHandler {
    static final ThreadGroup MAIN = new ThreadGroup();

    private ThreadGroup() {}

    public final String getName() { return "main"; }

    public void uncaughtException(Thread thread, Throwable exception) {
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        if (handler != null) {
            handler.uncaughtException(thread, exception);
            return;
        }
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        exception.printStackTrace(System.err);
    }
}
