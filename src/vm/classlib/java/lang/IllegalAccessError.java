package java.lang;

/** Code uses a class or member that it may not access. */
public class IllegalAccessError extends IncompatibleClassChangeError {
    public IllegalAccessError() {}

    public IllegalAccessError(String message) { super(message); }
}
