package java.io;

/** Collects characters in memory. */
public class CharArrayWriter extends Writer {
    private final StringBuffer text = new StringBuffer();

    public CharArrayWriter() {}

    public void write(char[] chars, int offset, int length) { text.append(chars, offset, length); }

    public char[] toCharArray() { return toString().toCharArray(); }

    public int size() { return text.length(); }

    public void reset() { text.setLength(0); }

    public String toString() { return text.toString(); }

    public void flush() {}

    public void close() {}
}
