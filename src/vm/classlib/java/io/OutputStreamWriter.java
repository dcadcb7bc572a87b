package java.io;

import java.nio.charset.Charset;
import java.util.Objects;
import rtvm.internal.Codec;

/** Encodes characters into a stream of bytes. */
public class OutputStreamWriter extends Writer {
    private final OutputStream out;
    private final StringBuilder pending = new StringBuilder();
    private int codec;
    private boolean closed;

    public OutputStreamWriter(OutputStream out) { this(out, Charset.defaultCharset()); }

    public OutputStreamWriter(OutputStream out, String charset)
            throws UnsupportedEncodingException {
        this(out, Codec.lookUp(charset));
    }

    public OutputStreamWriter(OutputStream out, Charset charset) {
        this.out = Objects.requireNonNull(out);
        codec = Codec.of(charset);
    }

    public synchronized void write(char[] chars, int offset, int length) throws IOException {
        checkOpen();
        pending.append(chars, offset, length);
        if (pending.length() >= InputStream.BUFFER_SIZE)
            drain();
    }

    public synchronized void flush() throws IOException {
        checkOpen();
        drain();
        out.flush();
    }

    public synchronized void close() throws IOException {
        if (closed)
            return;
        closed = true;
        try {
            drain();
            out.flush();
        } finally {
            out.close();
        }
    }

    private void checkOpen() throws IOException {
        if (closed)
            throw new IOException("Stream closed");
    }

    /** Holds back the first half of a surrogate pair, and writes a byte order mark only once. */
    private void drain() throws IOException {
        int count = pending.length();
        if (!closed && count > 0 && Character.isHighSurrogate(pending.charAt(count - 1)))
            count--;
        if (count == 0)
            return;
        char[] chars = new char[count];
        pending.getChars(0, count, chars, 0);
        pending.delete(0, count);
        out.write(Codec.encode(codec, chars));
        if (codec == Codec.UTF_16)
            codec = Codec.UTF_16BE;
    }
}
