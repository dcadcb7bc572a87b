package java.util.regex;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A compiled regular expression. Matching backtracks, as the JDK's does. */
public final class Pattern implements Serializable {
    public static final int UNIX_LINES = 0x01;
    public static final int CASE_INSENSITIVE = 0x02;
    public static final int COMMENTS = 0x04;
    public static final int MULTILINE = 0x08;
    public static final int LITERAL = 0x10;
    public static final int DOTALL = 0x20;
    public static final int UNICODE_CASE = 0x40;
    public static final int UNICODE_CHARACTER_CLASS = 0x100;
    private static final int CANON_EQ = 0x80;

    /**
     * String's methods compile their pattern at every call, so the latest few are kept, by hash.
     */
    private static final Pattern[] RECENT = new Pattern[16];
    final Step start;
    final int groupCount;
    final int registerCount;
    final Map<String, Integer> groupNames;
    private final String regex;
    private final int flags;

    private Pattern(String regex, int flags) {
        if ((flags & CANON_EQ) != 0)
            throw new UnsupportedOperationException("CANON_EQ");
        Parser parser = new Parser(regex, flags);
        this.regex = regex;
        this.flags = flags;
        start = parser.parse().before(Matcher::accept);
        groupCount = parser.groupCount;
        registerCount = parser.registerCount;
        groupNames = parser.groupNames;
    }

    public static Pattern compile(String regex) { return compile(regex, 0); }

    public static Pattern compile(String regex, int flags) {
        int slot = regex.hashCode() & RECENT.length - 1;
        Pattern pattern = RECENT[slot];
        if (pattern == null || pattern.flags != flags || !pattern.regex.equals(regex)) {
            pattern = new Pattern(regex, flags);
            RECENT[slot] = pattern;
        }
        return pattern;
    }

    public static boolean matches(String regex, CharSequence text) {
        return compile(regex).matcher(text).matches();
    }

    public static String quote(String text) {
        return "\\Q" + text.replace("\\E", "\\E\\\\E\\Q") + "\\E";
    }

    public Matcher matcher(CharSequence text) { return new Matcher(this, text); }

    public String pattern() { return regex; }

    public int flags() { return flags; }

    public String toString() { return regex; }

    public Predicate<String> asPredicate() { return text -> matcher(text).find(); }

    public Predicate<String> asMatchPredicate() { return text -> matcher(text).matches(); }

    public Stream<String> splitAsStream(CharSequence text) { return Arrays.stream(split(text)); }

    public String[] split(CharSequence text) { return split(text, 0); }

    public String[] split(CharSequence text, int limit) {
        List<String> parts = new ArrayList<>();
        Matcher matcher = matcher(text);
        int from = 0;
        while (parts.size() + 1 != limit && matcher.find()) {
            if (matcher.end() > 0)
                parts.add(text.subSequence(from, matcher.start()).toString());
            from = matcher.end();
        }
        parts.add(text.subSequence(from, text.length()).toString());
        while (limit == 0 && from > 0 && !parts.isEmpty() && parts.get(parts.size() - 1).isEmpty())
            parts.remove(parts.size() - 1);
        return parts.toArray(new String[0]);
    }
}
