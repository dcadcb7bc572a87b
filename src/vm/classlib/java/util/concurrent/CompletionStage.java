package java.util.concurrent;

/** A step of an asynchronous computation. Its combinators are on CompletableFuture alone. */
public interface CompletionStage<T> {
    CompletableFuture<T> toCompletableFuture();
}
