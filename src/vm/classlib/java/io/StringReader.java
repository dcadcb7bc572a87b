package java.io;

import java.util.Objects;

/** Reads from a string. */
public class StringReader extends Reader {
    private String text;
    private int position;
    private int mark;

    public StringReader(String text) { this.text = Objects.requireNonNull(text); }

    public int read() throws IOException { return left() > 0 ? text.charAt(position++) : -1; }

    public int read(char[] chars, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, chars.length);
        int count = Math.min(length, left());
        text.getChars(position, position + count, chars, offset);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    public boolean ready() throws IOException { return left() >= 0; }

    public boolean markSupported() { return true; }

    public void mark(int limit) { mark = position; }

    public void reset() { position = mark; }

    public void close() { text = null; }

    private int left() throws IOException {
        if (text == null)
            throw new IOException("Stream closed");
        return text.length() - position;
    }
}
