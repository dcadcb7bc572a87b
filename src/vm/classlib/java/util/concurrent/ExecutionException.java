package java.util.concurrent;

/** A task ended with the exception that is this one's cause. */
public class ExecutionException extends Exception {
    public ExecutionException(String message, Throwable cause) { super(message, cause); }

    public ExecutionException(Throwable cause) { super(cause); }
}
