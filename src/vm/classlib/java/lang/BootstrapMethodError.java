package java.lang;

/** A dynamic call site or constant could not be linked. */
public class BootstrapMethodError extends LinkageError {
    public BootstrapMethodError() {}

    public BootstrapMethodError(String message) { super(message); }

    public BootstrapMethodError(String message, Throwable cause) { super(message, cause); }
}
