package java.io;

import java.util.Objects;

/** A reader that takes back a few characters. */
public class PushbackReader extends Reader {
    private final Reader in;
    private final char[] returned;
    private int count;

    public PushbackReader(Reader in) { this(in, 1); }

    public PushbackReader(Reader in, int size) {
        if (size <= 0)
            throw new IllegalArgumentException("size <= 0");
        this.in = Objects.requireNonNull(in);
        returned = new char[size];
    }

    public int read() throws IOException { return count > 0 ? returned[--count] : in.read(); }

    public int read(char[] chars, int offset, int length) throws IOException {
        int taken = Math.min(count, length);
        for (int i = 0; i < taken; i++)
            chars[offset + i] = returned[--count];
        int more = taken == length ? 0 : in.read(chars, offset + taken, length - taken);
        return taken == 0 ? more : taken + Math.max(more, 0);
    }

    public void unread(int c) throws IOException {
        if (count == returned.length)
            throw new IOException("Pushback buffer overflow");
        returned[count++] = (char) c;
    }

    public void unread(char[] chars) throws IOException {
        for (int i = chars.length - 1; i >= 0; i--)
            unread(chars[i]);
    }

    public boolean ready() throws IOException { return count > 0 || in.ready(); }

    public void close() throws IOException { in.close(); }
}
