package java.nio.file;

/** The file exists, and was not to be replaced. */
public class FileAlreadyExistsException extends FileSystemException {
    public FileAlreadyExistsException(String file) { super(file); }
}
