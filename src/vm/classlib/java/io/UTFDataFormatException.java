package java.io;

/** A string is too long for modified UTF-8, or malformed in it. */
public class UTFDataFormatException extends IOException {
    public UTFDataFormatException() {}

    public UTFDataFormatException(String message) { super(message); }
}
