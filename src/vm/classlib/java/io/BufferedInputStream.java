package java.io;

import java.util.Arrays;
import java.util.Objects;

/** Reads another stream in blocks. */
public class BufferedInputStream extends FilterInputStream {
    private byte[] buffer;
    private int position;
    private int end;
    private int mark = -1;
    private int markLimit;

    public BufferedInputStream(InputStream in) { this(in, BUFFER_SIZE); }

    public BufferedInputStream(InputStream in, int size) {
        super(in);
        if (size <= 0)
            throw new IllegalArgumentException("Buffer size <= 0");
        buffer = new byte[size];
    }

    public synchronized int read() throws IOException {
        return position < end || fill() ? buffer[position++] & 0xff : -1;
    }

    public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int total = 0;
        while (total < length && (total == 0 || in.available() > 0)) {
            if (position == end && !fill())
                return total == 0 ? -1 : total;
            int count = Math.min(length - total, end - position);
            System.arraycopy(buffer, position, bytes, offset + total, count);
            position += count;
            total += count;
        }
        return total;
    }

    public synchronized int available() throws IOException {
        return end - position + in.available();
    }

    public boolean markSupported() { return true; }

    public synchronized void mark(int limit) {
        mark = position;
        markLimit = limit;
    }

    public synchronized void reset() throws IOException {
        if (mark < 0)
            throw new IOException("Resetting to invalid mark");
        position = mark;
    }

    public void close() throws IOException {
        buffer = null;
        end = position;
        in.close();
    }

    private boolean fill() throws IOException {
        if (buffer == null)
            throw new IOException("Stream closed");
        if (mark < 0 || end - mark >= Math.max(markLimit, buffer.length)) {
            mark = -1;
            end = 0;
        } else if (end == buffer.length) {
            buffer = Arrays.copyOfRange(buffer, mark, mark + Math.max(end, 2 * (end - mark)));
            end -= mark;
            mark = 0;
        }
        position = end;
        end += Math.max(0, in.read(buffer, end, buffer.length - end));
        return position < end;
    }
}
