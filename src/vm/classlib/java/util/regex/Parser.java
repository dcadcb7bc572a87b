package java.util.regex;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** Reads a regular expression by recursive descent. */
final class Parser {
    private static final int END = -1;

    /** The letter of each flag, at the position of its bit. Two have none. */
    private static final String FLAG_LETTERS = "dixm\0su\0U";
    final Map<String, Integer> groupNames = new HashMap<>();
    int groupCount;
    int registerCount;
    private final String regex;
    private int flags;
    private int at;

    /**
     * Bounds the units that the terms so far can take, which limits how far a look-behind
     * searches.
     */
    private long reach;

    Parser(String regex, int flags) {
        this.regex = withoutQuoting((flags & Pattern.LITERAL) != 0 ? Pattern.quote(regex) : regex);
        this.flags = flags;
    }

    Term parse() {
        Term term = choice();
        if (peek() != END)
            throw error("Unmatched closing ')'", at - 1);
        return term;
    }

    /** Rewrites what stands between \Q and \E as escapes. */
    private static String withoutQuoting(String regex) {
        StringBuilder plain = new StringBuilder();
        boolean quoting = false;
        for (int i = 0; i < regex.length(); i++) {
            char c = regex.charAt(i);
            if (regex.startsWith(quoting ? "\\E" : "\\Q", i)) {
                quoting = !quoting;
                i++;
            } else if (quoting)
                plain.append(c < 0x80 && !Character.isLetterOrDigit(c) ? "\\" : "").append(c);
            else
                plain.append(c).append(
                        c == '\\' && i + 1 < regex.length() ? regex.substring(++i, i + 1) : "");
        }
        return plain.toString();
    }

    private boolean has(int flag) { return (flags & flag) != 0; }

    private boolean isUnicode() { return has(Pattern.UNICODE_CHARACTER_CLASS); }

    private int newRegisters(int count) {
        registerCount += count;
        return registerCount - count;
    }

    private PatternSyntaxException error(String description, int index) {
        return new PatternSyntaxException(description, regex, index);
    }

    private int peek() {
        while (has(Pattern.COMMENTS) && at < regex.length()
                && (regex.charAt(at) == '#' || Character.isWhitespace(regex.charAt(at))))
            at = regex.charAt(at) == '#' ? (regex + "\n").indexOf('\n', at) : at + 1;
        return at < regex.length() ? regex.codePointAt(at) : END;
    }

    private int take() {
        if (at >= regex.length())
            return END;
        int c = regex.codePointAt(at);
        at += Character.charCount(c);
        return c;
    }

    private boolean skip(String text) {
        boolean found = peek() != END && regex.startsWith(text, at);
        if (found)
            at += text.length();
        return found;
    }

    private String until(char closer, String complaint) {
        int end = regex.indexOf(closer, at);
        if (end < 0)
            throw error(complaint, regex.length());
        String text = regex.substring(at, end);
        at = end + 1;
        return text;
    }

    private int number(int radix, int maxDigits) {
        int start = at;
        while (at - start < maxDigits && at < regex.length()
                && Character.digit(regex.charAt(at), radix) >= 0)
            at++;
        return at == start ? END : Integer.parseInt(regex.substring(start, at), radix);
    }

    private Term choice() {
        List<Term> options = new ArrayList<>();
        do {
            List<Term> terms = new ArrayList<>();
            while (peek() != END && peek() != '|' && peek() != ')')
                terms.add(repetition());
            options.add(Term.sequence(terms));
        } while (skip("|"));
        return Term.choice(options);
    }

    private Term repetition() {
        long reachBefore = reach;
        Term body = atom();
        int sign = peek();
        if (sign != '*' && sign != '+' && sign != '?' && sign != '{')
            return body;
        take();
        int min = sign == '+' ? 1 : 0;
        int max = sign == '?' ? 1 : Term.UNBOUNDED;
        if (sign == '{') {
            min = number(10, 9);
            if (min == END)
                throw error("Illegal repetition", at);
            max = !skip(",") ? min : peek() == '}' ? Term.UNBOUNDED : number(10, 9);
            if (!skip("}"))
                throw error("Unclosed counted closure", at);
            if (max < min)
                throw error("Illegal repetition range", at - 1);
        }
        reach = Math.min(Integer.MAX_VALUE, reachBefore + (reach - reachBefore) * max);
        return Term.repeat(body, min, max,
                skip("?")           ? Term.Greed.LAZY
                        : skip("+") ? Term.Greed.POSSESSIVE
                                    : Term.Greed.GREEDY,
                newRegisters(2));
    }

    private Term atom() {
        boolean unix = has(Pattern.UNIX_LINES);
        int c = take();
        switch (c) {
            case '(':
                return group();
            case '[':
                return oneOf(charClass());
            case '\\':
                return escape(unix);
            case '.':
                return oneOf(has(Pattern.DOTALL) ? any
                        -> true
                                                 : any -> !CharClasses.endsLine(any, unix));
            case '^':
                return Term.condition(has(Pattern.MULTILINE) ? (m, i)
                                              -> CharClasses.atLineStart(m, i, unix)
                                                             : (m, i) -> i == m.from);
            case '$':
                return Term.condition(has(Pattern.MULTILINE)
                        ? (m, i)
                                -> CharClasses.atLineEnd(m, i, unix)
                        : (m, i) -> CharClasses.atLastLineEnd(m, i, unix));
            case '*':
            case '+':
            case '?':
                throw error("Dangling meta character '" + (char) c + "'", at - 1);
            case '{':
                throw error("Illegal repetition", at);
            default:
                return oneOf(range(c, c));
        }
    }

    private Term oneOf(IntPredicate set) {
        reach += 2;
        return new Term.OneOf(set);
    }

    private IntPredicate range(int low, int high) {
        IntPredicate set = CharClasses.between(low, high);
        return has(Pattern.CASE_INSENSITIVE)
                ? CharClasses.ignoringCase(set, has(Pattern.UNICODE_CASE) || isUnicode())
                : set;
    }

    private Term group() {
        if (!skip("?"))
            return capture();
        if (skip("=") || skip("!")) {
            boolean wanted = regex.charAt(at - 1) == '=';
            return Term.lookAhead(groupBody(flags), wanted);
        }
        if (skip("<=") || skip("<!"))
            return lookBehind(regex.charAt(at - 1) == '=');
        if (skip(">"))
            return Term.atomic(groupBody(flags));
        if (skip("<")) {
            String name = until('>', "named capturing group is missing trailing '>'");
            if (groupNames.put(name, groupCount + 1) != null)
                throw error("Named capturing group <" + name + "> is already defined", at - 1);
            return capture();
        }
        int outerFlags = flags;
        readFlags();
        if (skip(")"))
            return next -> next;
        if (!skip(":"))
            throw error("Unknown inline modifier", at);
        return groupBody(outerFlags);
    }

    private Term capture() {
        int number = ++groupCount;
        return Term.group(number, newRegisters(1), groupBody(flags));
    }

    private Term lookBehind(boolean wanted) {
        long reachBefore = reach;
        reach = 0;
        Term body = groupBody(flags);
        int maxLength = (int) Math.min(reach, Integer.MAX_VALUE);
        reach = reachBefore;
        return Term.lookBehind(body, maxLength, wanted, newRegisters(1));
    }

    private Term groupBody(int flagsAfter) {
        Term body = choice();
        if (!skip(")"))
            throw error("Unclosed group", at);
        flags = flagsAfter;
        return body;
    }

    private void readFlags() {
        for (boolean on = true;; take()) {
            int bit = FLAG_LETTERS.indexOf(peek());
            if (peek() == '-')
                on = false;
            else if (bit >= 0)
                flags = on ? flags | 1 << bit : flags & ~(1 << bit);
            else
                return;
        }
    }

    private Term escape(boolean unix) {
        int c = take();
        switch (c) {
            case 'A':
                return Term.condition((m, i) -> i == m.from);
            case 'z':
                return Term.condition((m, i) -> !m.has(i));
            case 'Z':
                return Term.condition((m, i) -> CharClasses.atLastLineEnd(m, i, unix));
            case 'G':
                return Term.condition((m, i) -> i == m.previousEnd);
            case 'b':
            case 'B':
                IntPredicate word = isUnicode() ? CharClasses.ofEscape('w', true) : null;
                return Term.condition(
                        (m, i) -> CharClasses.atWordBoundary(m, i, word) == (c == 'b'));
            case 'R':
                return Term.choice(List.of(
                        Term.sequence(List.of(oneOf(range('\r', '\r')), oneOf(range('\n', '\n')))),
                        oneOf(CharClasses.ofEscape('v', false))));
            case 'k':
                return Term.backReference(namedGroup(), has(Pattern.CASE_INSENSITIVE));
            default:
                break;
        }
        if (c >= '1' && c <= '9')
            return Term.backReference(groupNumber(c - '0'), has(Pattern.CASE_INSENSITIVE));
        IntPredicate set = escapedSet(c);
        if (set != null)
            return oneOf(set);
        int literal = escapedCharacter(c);
        return oneOf(range(literal, literal));
    }

    private int namedGroup() {
        String name = skip("<") ? until('>', "named capturing group is missing trailing '>'") : "";
        if (!groupNames.containsKey(name))
            throw error("named capturing group <" + name + "> does not exist", at - 1);
        return groupNames.get(name);
    }

    /** Takes further digits while they still name a group. */
    private int groupNumber(int first) {
        int number = first;
        while (Character.isDigit(peek()) && 10 * number + peek() - '0' <= groupCount)
            number = 10 * number + take() - '0';
        return number;
    }

    private IntPredicate escapedSet(int letter) {
        if (letter != 'p' && letter != 'P')
            return CharClasses.ofEscape(letter, isUnicode());
        String name =
                skip("{") ? until('}', "Unclosed character family") : String.valueOf((char) take());
        IntPredicate set = Unicode.named(name, has(Pattern.CASE_INSENSITIVE), isUnicode());
        if (set == null)
            throw error("Unknown character property name {" + name + "}", at - 1);
        return letter == 'p' ? set : set.negate();
    }

    private int escapedCharacter(int letter) {
        int control = "tnrfae".indexOf(letter);
        if (control >= 0)
            return "\t\n\r\f\007\033".charAt(control);
        int value = letter == '0'                                    ? number(8, 3)
                : letter == 'u'                                      ? number(16, 4)
                : letter == 'x'                                      ? hexadecimal()
                : letter == 'c'                                      ? take() ^ 0x40
                : Character.isLetterOrDigit(letter) && letter < 0x80 ? END
                                                                     : letter;
        if (value < 0)
            throw error("Illegal/unsupported escape sequence", at - 1);
        return value;
    }

    private int hexadecimal() {
        if (!skip("{"))
            return number(16, 2);
        int value = number(16, 6);
        return skip("}") ? value : END;
    }

    private IntPredicate charClass() {
        boolean negated = skip("^");
        IntPredicate set = union();
        while (skip("&&"))
            set = set.and(union());
        take();
        return negated ? set.negate() : set;
    }

    /** A closing bracket that comes first stands for itself. */
    private IntPredicate union() {
        List<IntPredicate> items = new ArrayList<>();
        do {
            items.add(classItem());
        } while (peek() != ']' && !regex.startsWith("&&", at));
        return CharClasses.union(items);
    }

    private IntPredicate classItem() {
        if (peek() == END)
            throw error("Unclosed character class", at - 1);
        if (skip("["))
            return charClass();
        boolean escaped = skip("\\");
        int c = take();
        IntPredicate set = escaped ? escapedSet(c) : null;
        if (set != null)
            return set;
        int low = escaped ? escapedCharacter(c) : c;
        if (regex.startsWith("-]", at) || regex.startsWith("-[", at) || !skip("-"))
            return range(low, low);
        int high = skip("\\") ? escapedCharacter(take()) : take();
        if (high < low)
            throw error("Illegal character range", at - 1);
        return range(low, high);
    }
}
