package java.io;

import java.util.Objects;

/** Writes to another writer in blocks. */
public class BufferedWriter extends Writer {
    private final Writer out;
    private final char[] buffer;
    private int count;
    private boolean closed;

    public BufferedWriter(Writer out) { this(out, InputStream.BUFFER_SIZE); }

    public BufferedWriter(Writer out, int size) {
        if (size <= 0)
            throw new IllegalArgumentException("Buffer size <= 0");
        this.out = Objects.requireNonNull(out);
        buffer = new char[size];
    }

    public synchronized void write(int c) throws IOException {
        room();
        buffer[count++] = (char) c;
    }

    public void write(char[] chars, int offset, int length) throws IOException {
        write(new String(chars, offset, length), 0, length);
    }

    public synchronized void write(String text, int offset, int length) throws IOException {
        for (int done = 0; done < length;) {
            int part = Math.min(length - done, room());
            text.getChars(offset + done, offset + done + part, buffer, count);
            count += part;
            done += part;
        }
    }

    public void newLine() throws IOException { write('\n'); }

    public synchronized void flush() throws IOException {
        drain();
        out.flush();
    }

    public synchronized void close() throws IOException {
        if (closed)
            return;
        try {
            drain();
        } finally {
            closed = true;
            out.close();
        }
    }

    private int room() throws IOException {
        if (closed || count == buffer.length)
            drain();
        return buffer.length - count;
    }

    private void drain() throws IOException {
        if (closed)
            throw new IOException("Stream closed");
        if (count > 0)
            out.write(buffer, 0, count);
        count = 0;
    }
}
