package java.util.regex;

import java.util.function.IntPredicate;

/** The named sets of characters, and the anchors. */
final class CharClasses {
    private CharClasses() {}

    /** The set of an escape such as \d, or null. */
    static IntPredicate ofEscape(int letter) {
        switch (letter) {
            case 'd':
                return between('0', '9');
            case 's':
                return anyOf(" \t\n\013\f\r");
            case 'w':
                return ofProperty("Alnum").or(c -> c == '_');
            case 'h':
                return anyOf(" \t\u00a0\u1680\u180e\u202f\u205f\u3000").or(between(0x2000, 0x200a));
            case 'v':
                return anyOf("\n\013\f\r\u0085\u2028\u2029");
            case 'D':
            case 'S':
            case 'W':
            case 'H':
            case 'V':
                return ofEscape(Character.toLowerCase(letter)).negate();
            default:
                return null;
        }
    }

    /** The set of a name in \p, or null. */
    static IntPredicate ofProperty(String name) {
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
                return ofEscape('s');
            case "Cntrl":
                return c -> c < ' ' || c == 0x7f;
            case "ASCII":
                return between(0, 0x7f);
            case "L":
            case "IsL":
            case "IsLetter":
            case "IsAlphabetic":
            case "javaLetter":
                return Character::isLetter;
            case "Lu":
            case "IsUppercase":
            case "javaUpperCase":
                return Character::isUpperCase;
            case "Ll":
            case "IsLowercase":
            case "javaLowerCase":
                return Character::isLowerCase;
            case "N":
            case "Nd":
            case "IsDigit":
            case "javaDigit":
                return Character::isDigit;
            case "Z":
            case "javaSpaceChar":
                return Character::isSpaceChar;
            case "javaWhitespace":
                return Character::isWhitespace;
            case "javaLetterOrDigit":
                return Character::isLetterOrDigit;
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

    static boolean atWordBoundary(Matcher m, int at) {
        return (at > m.from && isWord(Character.codePointBefore(m.text, at)))
                != (m.has(at) && isWord(Character.codePointAt(m.text, at)));
    }

    private static boolean insideLineEnd(Matcher m, int at, boolean unix) {
        return !unix && at > 0 && m.text.charAt(at - 1) == '\r' && m.text.charAt(at) == '\n';
    }

    private static boolean isWord(int c) { return c == '_' || Character.isLetterOrDigit(c); }

    private static IntPredicate anyOf(String chars) { return c -> chars.indexOf(c) >= 0; }
}
