package java.util.concurrent;

import java.util.ArrayList;
import java.util.List;
import rtvm.internal.Monitors;

/** A future that is settled once, with a value or a failure. */
abstract class Outcome<V> implements Future<V> {
    V value;
    Throwable failure;
    private boolean done;
    private boolean cancelled;
    private List<Runnable> listeners = new ArrayList<>();

    public synchronized boolean isDone() { return done; }

    public synchronized boolean isCancelled() { return cancelled; }

    public boolean cancel(boolean mayInterrupt) {
        synchronized (this) { cancelled |= !done; }
        return settle(null, new CancellationException());
    }

    public synchronized V get() throws InterruptedException, ExecutionException {
        if (!done)
            Monitors.await(this, Monitors.FOREVER, this::isDone);
        if (cancelled)
            throw new CancellationException();
        if (failure != null)
            throw new ExecutionException(
                    failure instanceof CompletionException ? failure.getCause() : failure);
        return value;
    }

    public synchronized V get(long time, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (!done && !Monitors.await(this, unit.toNanos(time), this::isDone))
            throw new TimeoutException();
        return get();
    }

    /** Returns false if it was settled before. */
    final boolean settle(V result, Throwable exception) {
        List<Runnable> toTell;
        synchronized (this) {
            if (done)
                return false;
            value = result;
            failure = exception;
            done = true;
            toTell = listeners;
            listeners = null;
            notifyAll();
        }
        toTell.forEach(Runnable::run);
        return true;
    }
    final void whenSettled(Runnable listener) {
        synchronized (this) {
            if (!done) {
                listeners.add(listener);
                return;
            }
        }
        listener.run();
    }
}
