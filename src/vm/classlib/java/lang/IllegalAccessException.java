package java.lang;

/** Reflection may not use the member in this way. */
public class IllegalAccessException extends ReflectiveOperationException {
    public IllegalAccessException() {}

    public IllegalAccessException(String message) { super(message); }
}
