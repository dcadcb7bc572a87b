package java.util.concurrent;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import rtvm.internal.Monitors;

/** A future that anybody can complete, and on which further steps can be hung. */
public class CompletableFuture<T> extends Outcome<T> implements Future<T>, CompletionStage<T> {
    private static final Executor SAME_THREAD = Runnable::run;
    private static final Executor DAEMONS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "async-worker");
        thread.setDaemon(true);
        return thread;
    });

    public CompletableFuture() {}

    public static <U> CompletableFuture<U> completedFuture(U result) {
        CompletableFuture<U> future = new CompletableFuture<>();
        future.complete(result);
        return future;
    }

    public static <U> CompletableFuture<U> failedFuture(Throwable exception) {
        CompletableFuture<U> future = new CompletableFuture<>();
        future.completeExceptionally(exception);
        return future;
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> supplier) {
        return supplyAsync(supplier, DAEMONS);
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> supplier, Executor executor) {
        return completedFuture(null).then(executor, supplier);
    }

    public static CompletableFuture<Void> runAsync(Runnable action) {
        return runAsync(action, DAEMONS);
    }

    public static CompletableFuture<Void> runAsync(Runnable action, Executor executor) {
        return supplyAsync(() -> {
            action.run();
            return null;
        }, executor);
    }

    public static CompletableFuture<Void> allOf(CompletableFuture<?>... futures) {
        int half = futures.length / 2;
        if (half == 0)
            return futures.length == 0 ? completedFuture(null)
                                       : futures[0].thenApply(result -> null);
        return allOf(Arrays.copyOf(futures, half))
                .thenCombine(
                        allOf(Arrays.copyOfRange(futures, half, futures.length)), (a, b) -> null);
    }

    public static CompletableFuture<Object> anyOf(CompletableFuture<?>... futures) {
        CompletableFuture<Object> first = new CompletableFuture<>();
        for (CompletableFuture<?> future : futures)
            future.whenSettled(() -> first.settleWith(future::join));
        return first;
    }

    public boolean complete(T result) { return settle(result, null); }

    public boolean completeExceptionally(Throwable exception) {
        return settle(null, Objects.requireNonNull(exception));
    }

    public synchronized boolean isCompletedExceptionally() { return failure != null; }

    public synchronized T join() {
        Monitors.awaitUninterruptibly(this, this::isDone);
        if (failure == null)
            return value;
        throw isCancelled() ? new CancellationException() : wrapped(failure);
    }

    public T getNow(T fallback) { return isDone() ? join() : fallback; }

    public CompletableFuture<T> toCompletableFuture() { return this; }

    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> function) {
        return thenApplyAsync(function, SAME_THREAD);
    }

    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> function) {
        return thenApplyAsync(function, DAEMONS);
    }

    public <U> CompletableFuture<U> thenApplyAsync(
            Function<? super T, ? extends U> function, Executor executor) {
        return then(executor, () -> function.apply(join()));
    }

    public CompletableFuture<Void> thenAccept(Consumer<? super T> action) {
        return thenApply(result -> {
            action.accept(result);
            return null;
        });
    }

    public CompletableFuture<Void> thenRun(Runnable action) {
        return thenAccept(result -> action.run());
    }

    public <U> CompletableFuture<U> thenCompose(
            Function<? super T, ? extends CompletionStage<U>> function) {
        CompletableFuture<U> next = new CompletableFuture<>();
        thenApply(result -> function.apply(result).toCompletableFuture())
                .whenComplete((inner, exception) -> {
                    if (exception != null)
                        next.completeExceptionally(exception);
                    else
                        inner.whenSettled(() -> next.settleWith(inner::join));
                });
        return next;
    }

    public <U, R> CompletableFuture<R> thenCombine(CompletionStage<? extends U> other,
            BiFunction<? super T, ? super U, ? extends R> function) {
        CompletableFuture<? extends U> second = other.toCompletableFuture();
        CompletableFuture<R> next = new CompletableFuture<>();
        whenSettled(()
                            -> second.whenSettled(
                                    ()
                                            -> next.settleWith(
                                                    () -> function.apply(join(), second.join()))));
        return next;
    }

    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> function) {
        return then(SAME_THREAD, () -> function.apply(value, failure));
    }

    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> function) {
        return handle(
                (result, exception) -> exception == null ? result : function.apply(exception));
    }

    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        return handle((result, exception) -> {
            action.accept(result, exception);
            return join();
        });
    }

    private static CompletionException wrapped(Throwable exception) {
        return exception instanceof CompletionException ? (CompletionException) exception
                                                        : new CompletionException(exception);
    }

    private <U> CompletableFuture<U> then(Executor executor, Supplier<? extends U> step) {
        CompletableFuture<U> next = new CompletableFuture<>();
        whenSettled(() -> executor.execute(() -> next.settleWith(step)));
        return next;
    }

    private void settleWith(Supplier<? extends T> step) {
        try {
            complete(step.get());
        } catch (Throwable e) {
            completeExceptionally(wrapped(e));
        }
    }
}
