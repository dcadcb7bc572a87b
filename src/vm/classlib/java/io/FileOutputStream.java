package java.io;

import rtvm.internal.Posix;

/** Writes the bytes of a file. */
public class FileOutputStream extends OutputStream {
    private final FileDescriptor file;

    public FileOutputStream(FileDescriptor file) { this.file = file; }

    public FileOutputStream(String path) throws FileNotFoundException { this(path, false); }

    public FileOutputStream(String path, boolean append) throws FileNotFoundException {
        this(new File(path), append);
    }

    public FileOutputStream(File path) throws FileNotFoundException { this(path, false); }

    public FileOutputStream(File path, boolean append) throws FileNotFoundException {
        file = FileDescriptor.open(path.getPath(),
                Posix.WRITE | Posix.CREATE | (append ? Posix.APPEND : Posix.TRUNCATE));
    }

    public void write(int b) throws IOException { write(new byte[] {(byte) b}, 0, 1); }

    public void write(byte[] bytes, int offset, int length) throws IOException {
        Posix.writeAll(file.number(), bytes, offset, length);
    }

    public void close() throws IOException { file.close(); }
}
