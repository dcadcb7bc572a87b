package java.util.concurrent;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import rtvm.internal.Monitors;

/** Makes thread pools. */
public class Executors {
    private static final AtomicInteger POOLS = new AtomicInteger();
    private static final long CACHED_IDLE_NANOS = TimeUnit.SECONDS.toNanos(60);

    private Executors() {}

    public static ExecutorService newFixedThreadPool(int threads) {
        return newFixedThreadPool(threads, defaultThreadFactory());
    }

    public static ExecutorService newFixedThreadPool(int threads, ThreadFactory factory) {
        return new ThreadPool(threads, Monitors.FOREVER, factory);
    }

    public static ExecutorService newSingleThreadExecutor() { return newFixedThreadPool(1); }

    public static ExecutorService newSingleThreadExecutor(ThreadFactory factory) {
        return newFixedThreadPool(1, factory);
    }

    public static ExecutorService newCachedThreadPool() {
        return newCachedThreadPool(defaultThreadFactory());
    }

    public static ExecutorService newCachedThreadPool(ThreadFactory factory) {
        return new ThreadPool(Integer.MAX_VALUE, CACHED_IDLE_NANOS, factory);
    }

    public static ThreadFactory defaultThreadFactory() {
        String prefix = "pool-" + POOLS.incrementAndGet() + "-thread-";
        AtomicInteger threads = new AtomicInteger();
        return work -> {
            Thread thread = new Thread(work, prefix + threads.incrementAndGet());
            thread.setDaemon(false);
            return thread;
        };
    }

    public static Callable<Object> callable(Runnable task) { return callable(task, null); }

    public static <T> Callable<T> callable(Runnable task, T result) {
        Objects.requireNonNull(task);
        return () -> {
            task.run();
            return result;
        };
    }
}
