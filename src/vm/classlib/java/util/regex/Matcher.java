package java.util.regex;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Applies a pattern to one text. */
public final class Matcher implements MatchResult {
    CharSequence text;
    int from;
    int previousEnd;
    int atomicEnd;
    int lookBehindEnd;

    /** The start and end of each group, or -1. */
    final int[] bounds;

    /** Where each group that is being matched began. */
    final int[] opened;
    // For each loop: how many rounds it has begun, and where the latest began.
    final int[] rounds;
    final int[] roundStarts;
    private final Pattern pattern;
    private int to;
    private int searchFrom;
    private int appended;
    private boolean mustReachEnd;
    private boolean hitEnd;

    Matcher(Pattern pattern, CharSequence text) {
        this.pattern = pattern;
        bounds = new int[2 * pattern.groupCount + 2];
        opened = new int[pattern.groupCount + 1];
        rounds = new int[pattern.loopCount];
        roundStarts = new int[pattern.loopCount];
        reset(text);
    }

    public static String quoteReplacement(String text) {
        return text.replace("\\", "\\\\").replace("$", "\\$");
    }

    public Pattern pattern() { return pattern; }

    public Matcher reset() { return region(0, text.length()); }

    public Matcher reset(CharSequence newText) {
        text = newText;
        return reset();
    }

    public Matcher region(int start, int end) {
        Objects.checkFromToIndex(start, end, text.length());
        from = start;
        to = end;
        searchFrom = start;
        previousEnd = start;
        appended = 0;
        Arrays.fill(bounds, -1);
        return this;
    }

    public int regionStart() { return from; }

    public int regionEnd() { return to; }

    public boolean hitEnd() { return hitEnd; }

    public boolean matches() { return search(from, from, true); }

    public boolean lookingAt() { return search(from, from, false); }

    public boolean find() { return search(searchFrom, to, false); }

    public boolean find(int start) {
        if (start < 0 || start > text.length())
            throw new IndexOutOfBoundsException("Illegal start index");
        reset();
        previousEnd = start;
        return search(start, to, false);
    }

    public int groupCount() { return pattern.groupCount; }

    public int start() { return start(0); }

    public int end() { return end(0); }

    public String group() { return group(0); }

    public int start(int group) { return bounds[2 * checked(group, "No match available")]; }

    public int end(int group) { return bounds[2 * checked(group, "No match available") + 1]; }

    public String group(int group) { return captured(checked(group, "No match found")); }

    public int start(String name) { return start(numberOf(name)); }

    public int end(String name) { return end(numberOf(name)); }

    public String group(String name) { return group(numberOf(name)); }

    public MatchResult toMatchResult() {
        Matcher copy = new Matcher(pattern, text.toString());
        System.arraycopy(bounds, 0, copy.bounds, 0, bounds.length);
        return copy;
    }

    public Stream<MatchResult> results() {
        return Stream.generate(this::find).takeWhile(found -> found).map(found -> toMatchResult());
    }

    public String replaceAll(String replacement) { return replace(match -> replacement, true); }

    public String replaceAll(Function<MatchResult, String> replacer) {
        return replace(replacer, true);
    }

    public String replaceFirst(String replacement) { return replace(match -> replacement, false); }

    public String replaceFirst(Function<MatchResult, String> replacer) {
        return replace(replacer, false);
    }

    public Matcher appendReplacement(StringBuilder out, String replacement) {
        String expanded = expand(replacement);
        out.append(text, appended, start()).append(expanded);
        appended = end();
        return this;
    }

    public Matcher appendReplacement(StringBuffer out, String replacement) {
        StringBuilder part = new StringBuilder();
        appendReplacement(part, replacement);
        out.append(part);
        return this;
    }

    public StringBuilder appendTail(StringBuilder out) {
        return out.append(text, appended, text.length());
    }

    public StringBuffer appendTail(StringBuffer out) {
        return out.append(text, appended, text.length());
    }

    boolean has(int index) {
        if (index < to)
            return true;
        hitEnd = true;
        return false;
    }

    /** The last step of every pattern. */
    boolean accept(int at) {
        bounds[1] = at;
        return !mustReachEnd || at == to;
    }

    void setGroup(int group, int start, int end) {
        bounds[2 * group] = start;
        bounds[2 * group + 1] = end;
    }

    String captured(int group) {
        return bounds[2 * group] < 0
                ? null
                : text.subSequence(bounds[2 * group], bounds[2 * group + 1]).toString();
    }

    private boolean search(int first, int last, boolean whole) {
        mustReachEnd = whole;
        hitEnd = false;
        Arrays.fill(bounds, -1);
        for (int at = first; at <= last; at++) {
            if (at > first && at < to && Character.isLowSurrogate(text.charAt(at))
                    && Character.isHighSurrogate(text.charAt(at - 1)))
                continue;
            if (pattern.start.matches(this, at)) {
                bounds[0] = at;
                previousEnd = bounds[1];
                searchFrom = Math.max(previousEnd, at + 1);
                return true;
            }
        }
        return false;
    }

    private int checked(int group, String complaint) {
        if (bounds[0] < 0)
            throw new IllegalStateException(complaint);
        if (group < 0 || group > groupCount())
            throw new IndexOutOfBoundsException("No group " + group);
        return group;
    }

    private int numberOf(String name) {
        Integer group = pattern.groupNames.get(name);
        if (group == null)
            throw new IllegalArgumentException("No group with name <" + name + ">");
        return group;
    }

    private String replace(Function<MatchResult, String> replacer, boolean all) {
        StringBuilder out = new StringBuilder();
        for (boolean found = reset().find(); found; found = all && find())
            appendReplacement(out, replacer.apply(this));
        return appendTail(out).toString();
    }

    private String expand(String template) {
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < template.length();) {
            char c = template.charAt(at++);
            if (at == template.length() && (c == '\\' || c == '$'))
                throw new IllegalArgumentException(c == '$'
                                ? "Illegal group reference: group index is missing"
                                : "character to be escaped is missing");
            if (c == '$')
                at = expandReference(template, at, out);
            else
                out.append(c == '\\' ? template.charAt(at++) : c);
        }
        return out.toString();
    }

    /**
     * Returns where the reference ends. A number takes further digits while they still name a
     * group.
     */
    private int expandReference(String template, int start, StringBuilder out) {
        int end = start + 1;
        int group = Character.digit(template.charAt(start), 10);
        if (template.charAt(start) == '{' && template.indexOf('}', start) > 0) {
            end = template.indexOf('}', start) + 1;
            group = numberOf(template.substring(start + 1, end - 1));
        } else if (group < 0) {
            throw new IllegalArgumentException("Illegal group reference");
        } else {
            while (end < template.length() && Character.isDigit(template.charAt(end))
                    && 10 * group + template.charAt(end) - '0' <= groupCount())
                group = 10 * group + template.charAt(end++) - '0';
        }
        out.append(Objects.toString(group(group), ""));
        return end;
    }
}
