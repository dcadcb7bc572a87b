package java.util.concurrent;

import java.util.Objects;

/** A task together with its outcome. */
public class FutureTask<V> extends Outcome<V> implements Runnable, Future<V> {
    private final Callable<V> task;
    private Thread runner;

    public FutureTask(Callable<V> task) { this.task = Objects.requireNonNull(task); }

    public FutureTask(Runnable task, V result) { this(Executors.callable(task, result)); }

    public void run() {
        synchronized (this) {
            if (runner != null || isDone())
                return;
            runner = Thread.currentThread();
        }
        try {
            settle(task.call(), null);
        } catch (Throwable e) {
            settle(null, e);
        }
    }

    public synchronized boolean cancel(boolean mayInterrupt) {
        if (!super.cancel(mayInterrupt))
            return false;
        if (mayInterrupt && runner != null)
            runner.interrupt();
        return true;
    }
}
