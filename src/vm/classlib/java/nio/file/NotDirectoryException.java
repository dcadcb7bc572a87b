package java.nio.file;

/** The file is not a directory. */
public class NotDirectoryException extends FileSystemException {
    public NotDirectoryException(String file) { super(file); }
}
