package java.util.regex;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** The sets that a name in \p can stand for. Each lookup gives null for a name that it lacks. */
final class Unicode {
    private Unicode() {}

    static IntPredicate named(String name, boolean ignoreCase, boolean widePosix) {
        int sign = name.indexOf('=');
        if (sign >= 0)
            return keyed(
                    name.substring(0, sign).toLowerCase(), name.substring(sign + 1), ignoreCase);
        if (name.startsWith("In"))
            return keyed("block", name.substring(2), ignoreCase);
        if (!name.startsWith("Is")) {
            IntPredicate wide = widePosix ? posix(name.toUpperCase(), ignoreCase) : null;
            return wide != null ? wide : simple(name, ignoreCase);
        }
        IntPredicate set = property(plain(name.substring(2)), ignoreCase);
        set = set != null ? set : simple(name.substring(2), ignoreCase);
        return set != null ? set : keyed("script", name.substring(2), ignoreCase);
    }

    private static IntPredicate keyed(String key, String value, boolean ignoreCase) {
        if (key.equals("blk") || key.equals("block"))
            return find("blk=" + plain(value));
        if (key.equals("sc") || key.equals("script"))
            return find("sc=" + plain(value));
        boolean isCategory = key.equals("gc") || key.equals("general_category");
        return isCategory ? simple(value, ignoreCase) : null;
    }

    /** A category, a POSIX class of ASCII, or a method of Character. */
    private static IntPredicate simple(String name, boolean ignoreCase) {
        switch (name) {
            case "Lower":
            case "Upper":
                return CharClasses.ofAscii(ignoreCase ? "Alpha" : name);
            case "Lu":
            case "Ll":
            case "Lt":
                return ignoreCase ? simple("LC", false) : categories(name);
            case "LC":
                return categories("Lu", "Ll", "Lt");
            case "LD":
            case "javaLetterOrDigit":
                return categories("L", "Nd");
            case "L1":
                return CharClasses.between(0, 0xff);
            case "all":
                return c -> true;
            case "javaLowerCase":
            case "javaUpperCase":
            case "javaTitleCase":
                if (ignoreCase)
                    return find("javaLowerCase").or(find("javaUpperCase")).or(categories("Lt"));
                return name.equals("javaTitleCase") ? categories("Lt") : find(name);
            case "javaLetter":
                return categories("L");
            case "javaDigit":
                return categories("Nd");
            case "javaDefined":
                return categories("Cn").negate();
            case "javaSpaceChar":
                return categories("Z");
            case "javaWhitespace":
                return Character::isWhitespace;
            case "javaISOControl":
                return Character::isISOControl;
            default:
                IntPredicate ascii = CharClasses.ofAscii(name);
                if (ascii != null)
                    return ascii;
                return name.startsWith("java") ? find(name) : categories(name);
        }
    }

    /** A binary property, by its name as `plain` gives it. */
    static IntPredicate property(String name, boolean ignoreCase) {
        switch (name) {
            case "ALPHABETIC":
                return find("javaAlphabetic");
            case "ASSIGNED":
                return simple("javaDefined", false);
            case "CONTROL":
                return categories("Cc");
            case "HEXDIGIT":
                return posix("XDIGIT", false);
            case "IDEOGRAPHIC":
                return find("javaIdeographic");
            case "JOINCONTROL":
                return CharClasses.between(0x200c, 0x200d);
            case "LETTER":
                return categories("L");
            case "LOWERCASE":
            case "UPPERCASE":
                return posix(name.substring(0, "LOWER".length()), ignoreCase);
            case "TITLECASE":
                return simple("javaTitleCase", ignoreCase);
            case "NONCHARACTERCODEPOINT":
                return CharClasses.between(0xfdd0, 0xfdef).or(c -> (c & 0xfffe) == 0xfffe);
            case "PUNCTUATION":
                return categories("P");
            case "WHITESPACE":
                return posix("SPACE", false);
            case "WORD":
                return categories("M", "Nd", "Pc")
                        .or(find("javaAlphabetic"))
                        .or(property("JOINCONTROL", false));
            default:
                return posix(name, ignoreCase);
        }
    }

    /** A POSIX class over all of Unicode. */
    private static IntPredicate posix(String name, boolean ignoreCase) {
        switch (name) {
            case "ALPHA":
                return find("javaAlphabetic");
            case "LOWER":
                return simple("javaLowerCase", ignoreCase);
            case "UPPER":
                return simple("javaUpperCase", ignoreCase);
            case "SPACE":
                return categories("Z").or(c -> c >= '\t' && c <= '\r' || c == 0x85);
            case "PUNCT":
                return categories("P");
            case "XDIGIT":
                return categories("Nd")
                        .or(CharClasses.ofAscii("XDigit"))
                        .or(c -> c >= 0xff21 && c <= 0xff26 || c >= 0xff41 && c <= 0xff46);
            case "ALNUM":
                return find("javaAlphabetic").or(categories("Nd"));
            case "CNTRL":
                return categories("Cc");
            case "DIGIT":
                return categories("Nd");
            case "BLANK":
                return categories("Zs").or(c -> c == '\t');
            case "GRAPH":
                return categories("Z", "Cc", "Cs", "Cn").negate();
            case "PRINT":
                return categories("Zl", "Zp", "Cc", "Cs", "Cn").negate();
            default:
                return null;
        }
    }

    /** A name of one letter stands for all the categories that begin with it. */
    static IntPredicate categories(String... names) {
        IntPredicate union = null;
        for (String name : names) {
            String start = "gc=" + name + (name.length() == 1 ? "" : " ");
            for (String set : UnicodeData.SETS)
                if (set.startsWith(start))
                    union = union == null ? decode(set) : union.or(decode(set));
        }
        return union;
    }

    private static String plain(String name) {
        return name.replace(" ", "").replace("_", "").replace("-", "").toUpperCase();
    }

    /**
     * A set is its key, and then the code points at which it begins and ends by turns: each in base
     * 36, as its distance from the one before.
     */
    private static IntPredicate find(String key) {
        String start = key + " ";
        for (String set : UnicodeData.SETS)
            if (set.startsWith(start))
                return decode(set);
        return null;
    }

    private static IntPredicate decode(String set) {
        int[] edges = new int[set.length() - set.replace(" ", "").length()];
        for (int i = 0, at = set.indexOf(' '), edge = 0; i < edges.length; i++) {
            int distance = 0;
            while (++at < set.length() && set.charAt(at) != ' ')
                distance = 36 * distance + Character.digit(set.charAt(at), 36);
            edge += distance;
            edges[i] = edge;
        }
        return c -> {
            int place = Arrays.binarySearch(edges, c);
            return (place >= 0 ? place + 1 : ~place) % 2 == 1;
        };
    }
}
