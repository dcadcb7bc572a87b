package java.lang;

/** A class file's version is not one that the VM runs. */
public class UnsupportedClassVersionError extends ClassFormatError {
    public UnsupportedClassVersionError() {}

    public UnsupportedClassVersionError(String message) { super(message); }
}
