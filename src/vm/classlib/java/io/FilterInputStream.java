package java.io;

/** Passes every call on to another stream. */
public class FilterInputStream extends InputStream {
    protected volatile InputStream in;

    protected FilterInputStream(InputStream in) { this.in = in; }

    public int read() throws IOException { return in.read(); }

    public int read(byte[] bytes, int offset, int length) throws IOException {
        return in.read(bytes, offset, length);
    }

    public int available() throws IOException { return in.available(); }

    public void close() throws IOException { in.close(); }

    public boolean markSupported() { return in.markSupported(); }

    public void mark(int limit) { in.mark(limit); }

    public void reset() throws IOException { in.reset(); }
}
