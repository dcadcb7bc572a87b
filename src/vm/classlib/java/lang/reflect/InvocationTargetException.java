package java.lang.reflect;

/** A method called by reflection threw the exception that is this one's cause. */
public class InvocationTargetException extends ReflectiveOperationException {
    public InvocationTargetException(Throwable target) { super(null, target); }

    public InvocationTargetException(Throwable target, String message) { super(message, target); }

    public Throwable getTargetException() { return getCause(); }
}
