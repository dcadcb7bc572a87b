package java.io;

import java.util.Objects;

/** A source of bytes. */
public abstract class InputStream implements Closeable {
    static final int BUFFER_SIZE = 8192;

    public InputStream() {}

    public static InputStream nullInputStream() { return new ByteArrayInputStream(new byte[0]); }

    public abstract int read() throws IOException;

    public int read(byte[] bytes) throws IOException { return read(bytes, 0, bytes.length); }

    public int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        for (int count = 0; count < length; count++) {
            int b = read();
            if (b < 0)
                return count == 0 ? -1 : count;
            bytes[offset + count] = (byte) b;
        }
        return length;
    }

    public byte[] readAllBytes() throws IOException { return readNBytes(Integer.MAX_VALUE); }

    public byte[] readNBytes(int length) throws IOException {
        if (length < 0)
            throw new IllegalArgumentException("len < 0");
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        copy(all, length);
        return all.toByteArray();
    }

    public int readNBytes(byte[] bytes, int offset, int length) throws IOException {
        int count = 0;
        while (count < length) {
            int got = read(bytes, offset + count, length - count);
            if (got < 0)
                break;
            count += got;
        }
        return count;
    }

    public long transferTo(OutputStream out) throws IOException {
        return copy(out, Long.MAX_VALUE);
    }

    public long skip(long count) throws IOException {
        return copy(OutputStream.nullOutputStream(), count);
    }

    public void skipNBytes(long count) throws IOException {
        if (copy(OutputStream.nullOutputStream(), count) < count)
            throw new EOFException();
    }

    public int available() throws IOException { return 0; }

    public void close() throws IOException {}

    public boolean markSupported() { return false; }

    public void mark(int limit) {}

    public void reset() throws IOException { throw new IOException("mark/reset not supported"); }

    private long copy(OutputStream out, long limit) throws IOException {
        byte[] buffer = new byte[BUFFER_SIZE];
        long total = 0;
        while (total < limit) {
            int got = read(buffer, 0, (int) Math.min(buffer.length, limit - total));
            if (got < 0)
                break;
            out.write(buffer, 0, got);
            total += got;
        }
        return total;
    }
}
