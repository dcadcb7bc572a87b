package java.io;

/** A source of characters. */
public abstract class Reader implements Readable, Closeable {
    protected Object lock = this;

    protected Reader() {}

    public abstract int read(char[] chars, int offset, int length) throws IOException;

    public abstract void close() throws IOException;

    public int read() throws IOException {
        char[] one = new char[1];
        return read(one, 0, 1) < 0 ? -1 : one[0];
    }

    public int read(char[] chars) throws IOException { return read(chars, 0, chars.length); }

    public long skip(long count) throws IOException {
        long skipped = 0;
        while (skipped < count && read() >= 0)
            skipped++;
        return skipped;
    }

    public long transferTo(Writer out) throws IOException {
        char[] buffer = new char[InputStream.BUFFER_SIZE];
        long total = 0;
        for (int got = read(buffer); got >= 0; got = read(buffer)) {
            out.write(buffer, 0, got);
            total += got;
        }
        return total;
    }

    public boolean ready() throws IOException { return false; }

    public boolean markSupported() { return false; }

    public void mark(int limit) throws IOException {
        throw new IOException("mark() not supported");
    }

    public void reset() throws IOException { throw new IOException("reset() not supported"); }
}
