package java.io;

import java.util.Arrays;
import java.util.Objects;

/** Splits a reader into words, numbers, quoted strings and single characters. */
public class StreamTokenizer {
    public static final int TT_EOF = -1;
    public static final int TT_EOL = '\n';
    public static final int TT_NUMBER = -2;
    public static final int TT_WORD = -3;
    private static final int NOTHING = -4;
    private static final int SPACE = 1;
    private static final int DIGIT = 2;
    private static final int LETTER = 4;
    private static final int QUOTE = 8;
    private static final int COMMENT = 16;
    public int ttype = NOTHING;
    public String sval;
    public double nval;
    private final Reader in;
    private final int[] kinds = new int[256];
    private int ahead = NOTHING;
    private int line = 1;
    private boolean pushedBack;
    private boolean reportsLineEnds;
    private boolean lowersCase;

    public StreamTokenizer(Reader in) {
        this.in = Objects.requireNonNull(in);
        wordChars('a', 'z');
        wordChars('A', 'Z');
        wordChars(0xa0, 0xff);
        whitespaceChars(0, ' ');
        commentChar('/');
        quoteChar('"');
        quoteChar('\'');
        parseNumbers();
    }

    public void resetSyntax() { Arrays.fill(kinds, 0); }

    public void wordChars(int low, int high) { classify(low, high, -1, LETTER); }

    public void whitespaceChars(int low, int high) { classify(low, high, 0, SPACE); }

    public void ordinaryChars(int low, int high) { classify(low, high, 0, 0); }

    public void ordinaryChar(int c) { ordinaryChars(c, c); }

    public void commentChar(int c) { classify(c, c, 0, COMMENT); }

    public void quoteChar(int c) { classify(c, c, 0, QUOTE); }

    public void parseNumbers() {
        classify('0', '9', -1, DIGIT);
        classify('-', '.', -1, DIGIT);
    }

    public void eolIsSignificant(boolean on) { reportsLineEnds = on; }

    public void lowerCaseMode(boolean on) { lowersCase = on; }

    public void pushBack() { pushedBack = ttype != NOTHING; }

    public int lineno() { return line; }

    public int nextToken() throws IOException {
        if (!pushedBack) {
            sval = null;
            do {
                ttype = scan();
            } while (ttype == NOTHING);
        }
        pushedBack = false;
        return ttype;
    }

    private void classify(int low, int high, int kept, int added) {
        for (int c = Math.max(low, 0); c <= Math.min(high, kinds.length - 1); c++)
            kinds[c] = kinds[c] & kept | added;
    }

    private int peek() throws IOException {
        if (ahead == NOTHING)
            ahead = in.read();
        return ahead;
    }

    private int take() throws IOException {
        int c = peek();
        ahead = NOTHING;
        return c;
    }

    private boolean is(int c, int kind) {
        return c >= 0 && ((c < kinds.length ? kinds[c] : LETTER) & kind) != 0;
    }

    private boolean atLineEnd() throws IOException {
        return peek() < 0 || peek() == '\n' || peek() == '\r';
    }

    /** The type of the next token, or NOTHING for space and comments. */
    private int scan() throws IOException {
        int c = take();
        if (is(c, SPACE))
            return space(c);
        if (is(c, DIGIT))
            return number(c);
        if (is(c, LETTER))
            return word(c);
        if (is(c, QUOTE))
            return quoted(c);
        if (!is(c, COMMENT))
            return c;
        while (!atLineEnd())
            take();
        return NOTHING;
    }

    private int space(int c) throws IOException {
        if (c != '\n' && c != '\r')
            return NOTHING;
        if (c == '\r' && peek() == '\n')
            take();
        line++;
        return reportsLineEnds ? TT_EOL : NOTHING;
    }

    private int number(int first) throws IOException {
        if (first == '-' && peek() != '.' && !Character.isDigit(peek()))
            return first;
        double value = Math.max(0, first - '0');
        double divisor = 1;
        boolean afterPoint = first == '.';
        while (peek() >= '0' && peek() <= '9' || peek() == '.' && !afterPoint) {
            int c = take();
            if (c == '.') {
                afterPoint = true;
                continue;
            }
            value = 10 * value + (c - '0');
            divisor *= afterPoint ? 10 : 1;
        }
        nval = (first == '-' ? -value : value) / divisor;
        return TT_NUMBER;
    }

    private int word(int first) throws IOException {
        StringBuilder text = new StringBuilder().append((char) first);
        while (is(peek(), LETTER | DIGIT))
            text.append((char) take());
        sval = lowersCase ? text.toString().toLowerCase() : text.toString();
        return TT_WORD;
    }

    private int quoted(int quote) throws IOException {
        StringBuilder text = new StringBuilder();
        while (!atLineEnd() && peek() != quote) {
            int c = take();
            text.append(c == '\\' ? escape(take()) : (char) c);
        }
        if (peek() == quote)
            take();
        sval = text.toString();
        return quote;
    }

    private static char escape(int c) {
        int known = "abfnrtv".indexOf(c);
        return known < 0 ? (char) c : "\007\b\f\n\r\t\013".charAt(known);
    }
}
