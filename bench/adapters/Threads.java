import java.lang.reflect.Method;

/** Does nothing but start threads, or switch between virtual ones. */
public final class Threads {
    private static final int NO_SUCH_THREADS = 2;

    private Threads() {
    }

    public static void main(String[] args) throws Exception {
        if ("platform".equals(args[0])) {
            startShortThreads();
        } else if (Runtime.version().feature() >= 21) {
            switchVirtualThreads();
        } else {
            System.exit(NO_SUCH_THREADS);
        }
    }

    private static void startShortThreads() throws InterruptedException {
        for (int i = 0; i < 20_000; i++) {
            Thread thread = new Thread();
            thread.start();
            thread.join();
        }
    }

    /** By reflection, so that JDK 17 compiles this too. */
    private static void switchVirtualThreads() throws Exception {
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        Runnable work = () -> {
            for (int i = 0; i < 2000; i++) {
                Thread.yield();
            }
        };
        Thread[] threads = new Thread[1000];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = (Thread) start.invoke(null, work);
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
