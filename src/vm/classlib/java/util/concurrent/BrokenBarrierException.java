package java.util.concurrent;

/** A party left the barrier before it opened. */
public class BrokenBarrierException extends Exception {
    public BrokenBarrierException() {}

    public BrokenBarrierException(String message) { super(message); }
}
