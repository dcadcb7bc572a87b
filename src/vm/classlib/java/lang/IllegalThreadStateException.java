package java.lang;

/** The thread's state does not allow the operation. */
public class IllegalThreadStateException extends IllegalArgumentException {
    public IllegalThreadStateException() {}

    public IllegalThreadStateException(String message) { super(message); }
}
