package java.lang;

/** An object was cast to a type that it does not have. */
public class ClassCastException extends RuntimeException {
    public ClassCastException() {}

    public ClassCastException(String message) { super(message); }
}
