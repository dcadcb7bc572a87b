package java.nio.file;

/** The file's permissions forbid the operation. */
public class AccessDeniedException extends FileSystemException {
    public AccessDeniedException(String file) { super(file); }
}
