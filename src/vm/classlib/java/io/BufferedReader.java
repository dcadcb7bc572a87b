package java.io;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads another reader in blocks, and splits it into lines. */
public class BufferedReader extends Reader {
    private final Reader in;
    private char[] buffer;
    private int position;
    private int end;
    private int mark = -1;
    private int markLimit;

    /**
     * The last line ended with a carriage return, so a line feed that follows is part of that end.
     */
    private boolean afterReturn;
    private boolean afterReturnAtMark;

    public BufferedReader(Reader in) { this(in, InputStream.BUFFER_SIZE); }

    public BufferedReader(Reader in, int size) {
        if (size <= 0)
            throw new IllegalArgumentException("Buffer size <= 0");
        this.in = Objects.requireNonNull(in);
        buffer = new char[size];
    }

    public synchronized int read() throws IOException {
        return hasData() ? buffer[position++] : -1;
    }

    public synchronized int read(char[] chars, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, chars.length);
        int total = 0;
        while (total < length && (total == 0 || ready())) {
            if (!hasData())
                return total == 0 ? -1 : total;
            int count = Math.min(length - total, end - position);
            System.arraycopy(buffer, position, chars, offset + total, count);
            position += count;
            total += count;
        }
        return total;
    }

    public synchronized String readLine() throws IOException {
        StringBuilder begun = null;
        while (hasData()) {
            int start = position;
            int stop = lineEnd();
            position = stop;
            if (stop < end) {
                afterReturn = buffer[position++] == '\r';
                return begun == null ? new String(buffer, start, stop - start)
                                     : begun.append(buffer, start, stop - start).toString();
            }
            begun = (begun == null ? new StringBuilder() : begun)
                            .append(buffer, start, stop - start);
        }
        return begun == null ? null : begun.toString();
    }

    public Stream<String> lines() {
        return Stream.generate(this::readLineUnchecked).takeWhile(Objects::nonNull);
    }

    public synchronized boolean ready() throws IOException {
        return (position < end || in.ready()) && (!afterReturn || skipLineFeed() && ready());
    }

    public boolean markSupported() { return true; }

    public synchronized void mark(int limit) {
        mark = position;
        markLimit = limit;
        afterReturnAtMark = afterReturn;
    }

    public synchronized void reset() throws IOException {
        if (mark < 0)
            throw new IOException("Stream not marked");
        position = mark;
        afterReturn = afterReturnAtMark;
    }

    public synchronized void close() throws IOException {
        buffer = null;
        end = position;
        in.close();
    }

    private String readLineUnchecked() {
        try {
            return readLine();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int lineEnd() {
        char[] chars = buffer;
        int at = position;
        while (at < end && chars[at] != '\n' && chars[at] != '\r')
            at++;
        return at;
    }

    private boolean hasData() throws IOException {
        return (!afterReturn || skipLineFeed()) && (position < end || fill());
    }

    private boolean skipLineFeed() throws IOException {
        afterReturn = false;
        if (!hasData())
            return false;
        if (buffer[position] == '\n')
            position++;
        return true;
    }

    private boolean fill() throws IOException {
        if (buffer == null)
            throw new IOException("Stream closed");
        int kept = mark < 0 || end - mark > markLimit ? 0 : end - mark;
        if (kept > 0)
            buffer = Arrays.copyOfRange(buffer, mark, mark + Math.max(buffer.length, 2 * kept));
        mark = kept > 0 || mark == end ? 0 : -1;
        position = kept;
        end = kept + Math.max(0, in.read(buffer, kept, buffer.length - kept));
        return position < end;
    }
}
