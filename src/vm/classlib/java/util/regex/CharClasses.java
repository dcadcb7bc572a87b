package java.util.regex;

import java.util.List;
import java.util.function.IntPredicate;

/** The named sets of characters, and the anchors. */
final class CharClasses {
    private static final int FIRST_ACCENT = 0x300;

    private CharClasses() {}

    /** Apart, so that only a text past Latin loads Unicode's tables. */
    private static final class Wide {
        static final IntPredicate ACCENTS = Unicode.categories("Mn");
        static final IntPredicate LETTERS_AND_DIGITS = Unicode.categories("L", "Nd");
    }

    /** The set of an escape such as \d, or null. */
    static IntPredicate ofEscape(int letter, boolean unicode) {
        switch (letter) {
            case 'd':
                return unicode ? Unicode.property("DIGIT", false) : between('0', '9');
            case 's':
                return unicode ? Unicode.property("SPACE", false) : anyOf(" \t\n\013\f\r");
            case 'w':
                return unicode ? Unicode.property("WORD", false)
                               : ofAscii("Alnum").or(c -> c == '_');
            case 'h':
                return anyOf(" \t\u00a0\u1680\u180e\u202f\u205f\u3000").or(between(0x2000, 0x200a));
            case 'v':
                return anyOf("\n\013\f\r\u0085\u2028\u2029");
            case 'D':
            case 'S':
            case 'W':
            case 'H':
            case 'V':
                return ofEscape(Character.toLowerCase(letter), unicode).negate();
            default:
                return null;
        }
    }

    /** The POSIX class of that name, or null. */
    static IntPredicate ofAscii(String name) {
        switch (name) {
            case "Lower":
                return between('a', 'z');
            case "Upper":
                return between('A', 'Z');
            case "Digit":
                return between('0', '9');
            case "Alpha":
                return c -> c < 0x80 && Character.isLetter(c);
            case "Alnum":
                return c -> c < 0x80 && Character.isLetterOrDigit(c);
            case "XDigit":
                return c -> c < 0x80 && Character.digit(c, 16) >= 0;
            case "Punct":
                return c -> c > ' ' && c <= '~' && !Character.isLetterOrDigit(c);
            case "Graph":
                return between('!', '~');
            case "Print":
                return between(' ', '~');
            case "Blank":
                return anyOf(" \t");
            case "Space":
                return ofEscape('s', false);
            case "Cntrl":
                return c -> c < ' ' || c == 0x7f;
            case "ASCII":
                return between(0, 0x7f);
            default:
                return null;
        }
    }

    static IntPredicate between(int low, int high) { return c -> c >= low && c <= high; }

    static IntPredicate ignoringCase(IntPredicate set, boolean unicode) {
        return c
                -> set.test(c)
                || (unicode || c < 0x80)
                        && (set.test(Character.toLowerCase(c))
                                || set.test(Character.toUpperCase(c)));
    }

    static boolean endsLine(int c, boolean unix) {
        return c == '\n' || !unix && (c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029);
    }

    static boolean atLineStart(Matcher m, int at, boolean unix) {
        return m.has(at)
                && (at == m.from
                        || endsLine(m.text.charAt(at - 1), unix) && !insideLineEnd(m, at, unix));
    }

    static boolean atLineEnd(Matcher m, int at, boolean unix) {
        return !m.has(at) || endsLine(m.text.charAt(at), unix) && !insideLineEnd(m, at, unix);
    }

    /** At the end of the text, but for one line terminator. */
    static boolean atLastLineEnd(Matcher m, int at, boolean unix) {
        return atLineEnd(m, at, unix)
                && (!m.has(at + 1) || !m.has(at + 2) && insideLineEnd(m, at + 1, unix));
    }

    /** `word` is the set of \w, if that is all of Unicode's; or null. */
    static boolean atWordBoundary(Matcher m, int at, IntPredicate word) {
        int before = at > m.from ? Character.codePointBefore(m.text, at) : -1;
        return (before >= 0 && isInWord(m, at - Character.charCount(before), word))
                != (m.has(at) && isInWord(m, at, word));
    }

    /** A loop, since a chain of `or` would take a frame of the stack for each. */
    static IntPredicate union(List<IntPredicate> sets) {
        IntPredicate[] all = sets.toArray(new IntPredicate[0]);
        return all.length == 1 ? all[0] : c -> {
            for (IntPredicate set : all)
                if (set.test(c))
                    return true;
            return false;
        };
    }

    private static boolean insideLineEnd(Matcher m, int at, boolean unix) {
        return !unix && at > 0 && m.text.charAt(at - 1) == '\r' && m.text.charAt(at) == '\n';
    }

    /** An accent counts as the letter that it is on. */
    private static boolean isInWord(Matcher m, int at, IntPredicate word) {
        int c = Character.codePointAt(m.text, at);
        if (word != null || c < FIRST_ACCENT)
            return word != null ? word.test(c) : c == '_' || Character.isLetterOrDigit(c);
        for (int base = at; base > m.from && Wide.ACCENTS.test(c); base -= Character.charCount(c))
            c = Character.codePointBefore(m.text, base);
        return Wide.LETTERS_AND_DIGITS.test(c);
    }

    private static IntPredicate anyOf(String chars) { return c -> chars.indexOf(c) >= 0; }
}
