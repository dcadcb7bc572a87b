package java.io;

/** Collects characters in a string buffer. */
public class StringWriter extends Writer {
    private final StringBuffer buffer;

    public StringWriter() { buffer = new StringBuffer(); }

    public StringWriter(int size) { buffer = new StringBuffer(size); }

    public void write(int c) { buffer.append((char) c); }

    public void write(char[] chars, int offset, int length) {
        buffer.append(chars, offset, length);
    }

    public void write(String text) { buffer.append(text); }

    public void write(String text, int offset, int length) {
        buffer.append(text, offset, offset + length);
    }

    public StringWriter append(CharSequence text) {
        buffer.append(text);
        return this;
    }

    public StringWriter append(CharSequence text, int start, int end) {
        buffer.append(text, start, end);
        return this;
    }

    public StringWriter append(char c) {
        buffer.append(c);
        return this;
    }

    public StringBuffer getBuffer() { return buffer; }

    public String toString() { return buffer.toString(); }

    public void flush() {}

    public void close() throws IOException {}
}
