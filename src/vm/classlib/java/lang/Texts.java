package java.lang;

import java.util.ArrayList;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The longer algorithms of String, kept apart so that start-up does not load them. */
final class Texts {
    private static final String REGEX_SYNTAX = ".$|()[{^?*+\\";
    private static final char SHARP_S = 0xdf;

    private Texts() {}

    static String replace(String text, String target, String replacement) {
        int found = text.indexOf(target);
        if (found < 0)
            return text;
        StringBuilder result = new StringBuilder(text.length());
        int copied = 0;
        while (found >= 0) {
            result.append(text, copied, found).append(replacement);
            copied = found + target.length();
            found = found == text.length() ? -1 : text.indexOf(target, Math.max(copied, found + 1));
        }
        return result.append(text, copied, text.length()).toString();
    }

    static String[] split(String text, String regex, int limit) {
        int separator = literalCharacter(regex);
        if (separator < 0)
            return Pattern.compile(regex).split(text, limit);
        ArrayList<String> parts = new ArrayList<>();
        int start = 0;
        for (int end = text.indexOf(separator); end >= 0 && parts.size() + 1 != limit;
                end = text.indexOf(separator, start)) {
            parts.add(text.substring(start, end));
            start = end + 1;
        }
        parts.add(text.substring(start));
        while (limit == 0 && start > 0 && !parts.isEmpty() && parts.get(parts.size() - 1).isEmpty())
            parts.remove(parts.size() - 1);
        return parts.toArray(new String[parts.size()]);
    }

    static String changeCase(String text, boolean upper) {
        StringBuilder result = new StringBuilder(text.length());
        for (int i = 0; i < text.length();) {
            int c = Character.codePointAt(text, i);
            i += Character.charCount(c);
            if (upper && c == SHARP_S)
                result.append("SS");
            else
                result.appendCodePoint(upper ? Character.toUpperCase(c) : Character.toLowerCase(c));
        }
        String changed = result.toString();
        return changed.equals(text) ? text : changed;
    }

    static int leadingSpace(String text) {
        int count = 0;
        while (count < text.length() && Character.isWhitespace(text.charAt(count)))
            count++;
        return count;
    }

    static ArrayList<String> lines(String text) {
        ArrayList<String> lines = new ArrayList<>();
        for (int start = 0; start < text.length();) {
            int end = start;
            while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r')
                end++;
            lines.add(text.substring(start, end));
            start = end + (text.startsWith("\r\n", end) ? 2 : 1);
        }
        return lines;
    }

    static String indent(String text, int count) {
        StringBuilder result = new StringBuilder();
        for (String line : lines(text))
            result.append(count >= 0 ? " ".repeat(count) + line
                                     : line.substring(-Math.max(count, -leadingSpace(line))))
                    .append('\n');
        return result.toString();
    }

    static String stripIndent(String text) {
        ArrayList<String> lines = lines(text + "\r");
        int margin = leadingSpace(lines.get(lines.size() - 1));
        for (String line : lines)
            if (!line.isBlank())
                margin = Math.min(margin, leadingSpace(line));
        StringJoiner result = new StringJoiner("\n");
        for (String line : lines)
            result.add(line.isBlank() ? "" : line.substring(margin).stripTrailing());
        return result.toString();
    }

    /** The one character that a regular expression stands for, or -1 if it is more than that. */
    private static int literalCharacter(String regex) {
        if (regex.length() == 1 && REGEX_SYNTAX.indexOf(regex.charAt(0)) < 0)
            return regex.charAt(0);
        return regex.length() == 2 && regex.charAt(0) == '\\'
                        && !Character.isLetterOrDigit(regex.charAt(1))
                ? regex.charAt(1)
                : -1;
    }
}
