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
    int at;

    /** What the step that left the latest way back wanted to know on its return. */
    int note;

    /** The pattern's own, and after them the start and end of each group, or -1. */
    final int[] registers;

    /**
     * The ways back, newest last. Each has three numbers: a place in the text, a note, and how long
     * `changes` was.
     */
    private Step[] ways = new Step[4];
    private int[] wayNumbers = new int[3 * ways.length];
    private int wayCount;

    /** Pairs of a register and the value that it had. */
    private int[] changes = new int[8];
    private int changeCount;
    private final Pattern pattern;
    private int to;
    private int searchFrom;
    private int appended;
    private boolean mustReachEnd;
    private boolean hitEnd;

    Matcher(Pattern pattern, CharSequence text) {
        this.pattern = pattern;
        registers = new int[startOf(pattern.groupCount + 1)];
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
        Arrays.fill(registers, -1);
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

    public int start(int group) { return registers[startOf(checked(group, "No match available"))]; }

    public int end(int group) {
        return registers[startOf(checked(group, "No match available")) + 1];
    }

    public String group(int group) { return captured(checked(group, "No match found")); }

    public int start(String name) { return start(numberOf(name)); }

    public int end(String name) { return end(numberOf(name)); }

    public String group(String name) { return group(numberOf(name)); }

    public MatchResult toMatchResult() {
        Matcher copy = new Matcher(pattern, text.toString());
        System.arraycopy(registers, 0, copy.registers, 0, registers.length);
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
    Step accept() { return !mustReachEnd || at == to ? Step.MATCHED : null; }

    /** The register with a group's start. The next one has its end. */
    int startOf(int group) { return pattern.registerCount + 2 * group; }

    String captured(int group) {
        int start = registers[startOf(group)];
        return start < 0 ? null : text.subSequence(start, registers[startOf(group) + 1]).toString();
    }

    /** Going back undoes it. */
    void set(int register, int value) {
        if (registers[register] == value)
            return;
        if (changeCount == changes.length)
            changes = Arrays.copyOf(changes, 2 * changeCount);
        changes[changeCount++] = register;
        changes[changeCount++] = registers[register];
        registers[register] = value;
    }

    /** Returns `first`. If that fails, `second` is taken from here. */
    Step prefer(Step first, Step second, int noteForSecond) {
        if (wayCount == ways.length) {
            wayNumbers = Arrays.copyOf(wayNumbers, 6 * wayCount);
            ways = Arrays.copyOf(ways, 2 * wayCount);
        }
        wayNumbers[3 * wayCount] = at;
        wayNumbers[3 * wayCount + 1] = noteForSecond;
        wayNumbers[3 * wayCount + 2] = changeCount;
        ways[wayCount++] = second;
        return first;
    }

    /** As in the JDK, what a part that has matched alone has captured is never undone. */
    boolean run(Step first, int start) {
        int outerWays = wayCount;
        int outerChanges = changeCount;
        at = start;
        for (Step step = first; step != Step.MATCHED;) {
            step = step.take(this);
            if (step == null && wayCount == outerWays) {
                undoChanges(outerChanges);
                return false;
            }
            if (step == null) {
                step = ways[--wayCount];
                at = wayNumbers[3 * wayCount];
                note = wayNumbers[3 * wayCount + 1];
                undoChanges(wayNumbers[3 * wayCount + 2]);
            }
        }
        wayCount = outerWays;
        changeCount = outerChanges;
        return true;
    }

    private void undoChanges(int count) {
        for (; changeCount > count; changeCount -= 2)
            registers[changes[changeCount - 2]] = changes[changeCount - 1];
    }

    private boolean search(int first, int last, boolean whole) {
        mustReachEnd = whole;
        hitEnd = false;
        Arrays.fill(registers, -1);
        for (int start = first; start <= last; start++) {
            if (start > first && start < to && Character.isLowSurrogate(text.charAt(start))
                    && Character.isHighSurrogate(text.charAt(start - 1)))
                continue;
            if (run(pattern.start, start)) {
                registers[startOf(0)] = start;
                registers[startOf(0) + 1] = at;
                previousEnd = at;
                searchFrom = Math.max(at, start + 1);
                return true;
            }
        }
        return false;
    }

    private int checked(int group, String complaint) {
        if (registers[startOf(0)] < 0)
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
