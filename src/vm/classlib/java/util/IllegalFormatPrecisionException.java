package java.util;

/** A conversion takes no precision. */
public class IllegalFormatPrecisionException extends IllegalFormatException {
    public IllegalFormatPrecisionException(int precision) { super(Integer.toString(precision)); }
}
