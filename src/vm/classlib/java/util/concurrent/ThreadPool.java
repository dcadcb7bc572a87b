package java.util.concurrent;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import rtvm.internal.Monitors;

/** Worker threads on one unbounded queue. A worker starts when a task finds none idle. */
final class ThreadPool implements ExecutorService {
    private final ArrayDeque<Runnable> queue = new ArrayDeque<>();
    private final Set<Thread> workers = new HashSet<>();
    private final int maxWorkers;
    private final long idleNanos;
    private final ThreadFactory factory;
    private int idle;
    private boolean shutDown;

    ThreadPool(int maxWorkers, long idleNanos, ThreadFactory factory) {
        if (maxWorkers <= 0)
            throw new IllegalArgumentException();
        this.maxWorkers = maxWorkers;
        this.idleNanos = idleNanos;
        this.factory = factory;
    }

    public synchronized void execute(Runnable task) {
        if (shutDown)
            throw new RejectedExecutionException("Task " + task + " rejected from " + this);
        queue.add(task);
        staff();
        notifyAll();
    }

    public <T> Future<T> submit(Callable<T> task) {
        FutureTask<T> future = new FutureTask<>(task);
        execute(future);
        return future;
    }

    public <T> Future<T> submit(Runnable task, T result) {
        return submit(Executors.callable(task, result));
    }

    public Future<?> submit(Runnable task) { return submit(task, null); }

    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        List<Future<T>> futures = new ArrayList<>();
        BlockingQueue<Future<T>> finished = submitAll(tasks, futures);
        try {
            for (int i = 0; i < futures.size(); i++)
                finished.take();
            return futures;
        } finally {
            futures.forEach(future -> future.cancel(true));
        }
    }

    public <T> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        if (tasks.isEmpty())
            throw new IllegalArgumentException();
        List<Future<T>> futures = new ArrayList<>();
        BlockingQueue<Future<T>> finished = submitAll(tasks, futures);
        try {
            for (int left = futures.size() - 1;; left--) {
                Outcome<T> outcome = (Outcome<T>) finished.take();
                if (outcome.failure == null || left == 0)
                    return outcome.get();
            }
        } finally {
            futures.forEach(future -> future.cancel(true));
        }
    }

    public synchronized void shutdown() {
        shutDown = true;
        notifyAll();
    }

    public synchronized List<Runnable> shutdownNow() {
        List<Runnable> dropped = new ArrayList<>(queue);
        queue.clear();
        shutdown();
        workers.forEach(Thread::interrupt);
        return dropped;
    }

    public synchronized boolean isShutdown() { return shutDown; }

    public synchronized boolean isTerminated() { return shutDown && workers.isEmpty(); }

    public synchronized boolean awaitTermination(long time, TimeUnit unit)
            throws InterruptedException {
        return Monitors.await(this, unit.toNanos(time), this::isTerminated);
    }

    /** Returns the queue that each future joins when it is done. */
    private <T> BlockingQueue<Future<T>> submitAll(
            Collection<? extends Callable<T>> tasks, List<Future<T>> futures) {
        BlockingQueue<Future<T>> finished = new LinkedBlockingQueue<>();
        for (Callable<T> task : tasks) {
            Outcome<T> future = (Outcome<T>) submit(task);
            futures.add(future);
            future.whenSettled(() -> finished.add(future));
        }
        return finished;
    }

    private void staff() {
        if (queue.size() <= idle || workers.size() == maxWorkers)
            return;
        Thread worker = factory.newThread(this::work);
        worker.start();
        workers.add(worker);
    }

    private void work() {
        try {
            for (Runnable task = nextTask(); task != null; task = nextTask())
                task.run();
        } finally {
            retire();
        }
    }

    /** An interrupt that was meant for the last task must not reach the next. */
    private synchronized Runnable nextTask() {
        idle++;
        try {
            Monitors.await(this, idleNanos, () -> shutDown || !queue.isEmpty());
            return queue.poll();
        } catch (InterruptedException e) {
            return nextTask();
        } finally {
            idle--;
        }
    }

    private synchronized void retire() {
        workers.remove(Thread.currentThread());
        staff();
        notifyAll();
    }
}
