package java.io;

import java.util.Objects;
import rtvm.internal.Posix;

/** Reads the bytes of a file. */
public class FileInputStream extends InputStream {
    private final FileDescriptor file;

    public FileInputStream(FileDescriptor file) { this.file = file; }

    public FileInputStream(String path) throws FileNotFoundException { this(new File(path)); }

    public FileInputStream(File path) throws FileNotFoundException {
        file = FileDescriptor.open(path.getPath(), Posix.READ);
    }

    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    public int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length == 0)
            return 0;
        int count = Posix.check(Posix.read(file.number(), bytes, offset, length));
        return count == 0 ? -1 : count;
    }

    public int available() throws IOException {
        return Math.max(0, Posix.available(file.number()));
    }

    public void close() throws IOException { file.close(); }
}
