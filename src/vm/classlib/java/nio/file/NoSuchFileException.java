package java.nio.file;

/** The file does not exist. */
public class NoSuchFileException extends FileSystemException {
    public NoSuchFileException(String file) { super(file); }
}
