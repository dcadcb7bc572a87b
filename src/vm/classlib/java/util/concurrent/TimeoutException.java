package java.util.concurrent;

/** A wait ran out of time. */
public class TimeoutException extends Exception {
    public TimeoutException() {}

    public TimeoutException(String message) { super(message); }
}
