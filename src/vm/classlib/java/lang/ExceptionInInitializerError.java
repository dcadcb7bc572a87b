package java.lang;

/** A static initialiser threw the exception that is this error's cause. */
public class ExceptionInInitializerError extends LinkageError {
    public ExceptionInInitializerError() {}

    public ExceptionInInitializerError(String message) { super(message); }

    public ExceptionInInitializerError(Throwable thrown) { super(null, thrown); }

    public Throwable getException() { return getCause(); }
}
