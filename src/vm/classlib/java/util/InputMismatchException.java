package java.util;

/** A scanner's next token is not of the wanted type. */
public class InputMismatchException extends NoSuchElementException {
    public InputMismatchException() {}

    public InputMismatchException(String message) { super(message); }
}
