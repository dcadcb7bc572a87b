package java.util;

/** Splits a string at any of a set of characters. */
public class StringTokenizer implements Enumeration<Object> {
    private final String text;
    private final boolean returnsDelimiters;
    private String delimiters;
    private int position;

    public StringTokenizer(String text) { this(text, " \t\n\r\f"); }

    public StringTokenizer(String text, String delimiters) { this(text, delimiters, false); }

    public StringTokenizer(String text, String delimiters, boolean returnsDelimiters) {
        this.text = Objects.requireNonNull(text);
        this.delimiters = delimiters;
        this.returnsDelimiters = returnsDelimiters;
    }

    public boolean hasMoreTokens() { return tokenStart(position) < text.length(); }

    public String nextToken() {
        int start = tokenStart(position);
        if (start == text.length())
            throw new NoSuchElementException();
        position = tokenEnd(start);
        return text.substring(start, position);
    }

    public String nextToken(String newDelimiters) {
        delimiters = newDelimiters;
        return nextToken();
    }

    public int countTokens() {
        int count = 0;
        for (int at = tokenStart(position); at < text.length(); at = tokenStart(tokenEnd(at)))
            count++;
        return count;
    }

    public boolean hasMoreElements() { return hasMoreTokens(); }

    public Object nextElement() { return nextToken(); }

    private int tokenStart(int from) { return returnsDelimiters ? from : skip(from, true); }

    private int tokenEnd(int start) { return Math.max(start + 1, skip(start, false)); }

    private int skip(int from, boolean overDelimiters) {
        int at = from;
        while (at < text.length() && delimiters.indexOf(text.charAt(at)) >= 0 == overDelimiters)
            at++;
        return at;
    }
}
