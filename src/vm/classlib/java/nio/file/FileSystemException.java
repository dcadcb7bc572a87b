package java.nio.file;

import java.io.IOException;

/** An operation on a named file failed. */
public class FileSystemException extends IOException {
    private final String file;
    private final String reason;

    public FileSystemException(String file) { this(file, null, null); }

    public FileSystemException(String file, String other, String reason) {
        super(file + (other == null ? "" : " -> " + other) + (reason == null ? "" : ": " + reason));
        this.file = file;
        this.reason = reason;
    }

    public String getFile() { return file; }

    public String getReason() { return reason; }
}
