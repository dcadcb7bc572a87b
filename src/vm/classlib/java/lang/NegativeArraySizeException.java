package java.lang;

/** An array was asked for with a negative length. */
public class NegativeArraySizeException extends RuntimeException {
    public NegativeArraySizeException() {}

    public NegativeArraySizeException(String message) { super(message); }
}
