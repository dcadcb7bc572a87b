import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Regular expressions: every match with its groups, replacements and syntax errors. */
public class Regexes extends Show {
    static void findAll(String text, String... regexes) {
        for (String regex : regexes) {
            Matcher matcher = Pattern.compile(regex).matcher(text);
            List<Object> found = new ArrayList<>();
            while (matcher.find()) {
                found.add(matcher.start());
                for (int group = 0; group <= matcher.groupCount(); group++)
                    found.add(matcher.group(group));
            }
            show(regex, matcher.matches(), found);
        }
    }

    /** How many code points each name stands for, of a sample that has all of Latin. */
    static void countMembers(String flags, String names) {
        StringBuilder sample = new StringBuilder();
        for (int c = 0; c < 0x21000; c += c < scaled(0x400) ? 1 : 29 * 100 / scaled(100))
            sample.appendCodePoint(Character.isSurrogate((char) c) ? 0xfffe : c);
        for (String name : names.split(",")) {
            String regex = flags + (name.startsWith("\\") ? name : "\\p{" + name + "}");
            show(regex, sample.toString().replaceAll(regex, "").length());
        }
    }

    static void properties() {
        show("e\u0301t\u00e9".replaceAll("\\p{InCombiningDiacriticalMarks}", ""));
        String posix = "Lower,Upper,Alpha,Digit,Alnum,Punct,Graph,Print,Blank,Cntrl,XDigit,Space";
        String cased = "Lu,Ll,Lt,IsLowercase,IsUppercase,IsTitlecase,javaLowerCase,javaUpperCase";
        countMembers("", posix + "," + cased + ",L,Lm,Lo,M,Mn,Me,Mc,N,Nd,Nl,No,Z,Zs,Zl,Zp,C,Cc,Cf,"
                + "Co,Cn,P,Pd,Ps,Pe,Pc,Po,Pi,Pf,S,Sm,Sc,Sk,So,LC,LD,L1,all,IsL,gc=Sc,\\pM,\\PL,"
                + "InGreek,InGreekandCoptic,InLatin-1 Supplement,block=CJK_UNIFIED_IDEOGRAPHS,"
                + "blk=arabic,IsLatin,IsHan,sc=Cyrl,script=old_italic,IsCommon,IsAlphabetic,"
                + "IsIdeographic,IsLetter,IsPunctuation,IsControl,IsWhite_Space,IsDigit,IsAlpha,"
                + "IsHex_Digit,IsJoin_Control,IsNoncharacter_Code_Point,IsAssigned,IsWord,"
                + "javaTitleCase,javaDigit,javaDefined,javaLetter,javaLetterOrDigit,javaMirrored,"
                + "javaJavaIdentifierStart,javaJavaIdentifierPart,javaUnicodeIdentifierStart,"
                + "javaUnicodeIdentifierPart,javaIdentifierIgnorable,javaSpaceChar,javaWhitespace,"
                + "javaISOControl,javaAlphabetic,javaIdeographic");
        countMembers("(?U)", posix + ",\\d,\\s,\\w,\\W,\\b.");
        countMembers("(?i)", cased + ",Lower,Upper");
        findAll("e\u0301te \u0301x \u0436_1", "\\b", "(?U)\\b", "(?iU)\u0416");
        for (String bad : List.of("InNope", "IsNope", "sc=Nope", "no=L", "Lx", "X", "java", ""))
            refused(() -> Pattern.compile("\\p{" + bad + "}"));
    }

    /** The JDK needs no stack for these. */
    static void longOnes() {
        int count = scaled(30_000);
        String text = "ab".repeat(count);
        for (String regex : List.of("(?:ab)*", "(ab)+", "(?:ab)*?", "(?:[ab]b)*ab", "(?:a|b)*+",
                     "(?:ab){" + count + "}", "(?=(?:ab)*$).*", "^" + text, "(?i)" + text,
                     "[" + "c".repeat(count) + "ab].*", "x|".repeat(count / 10) + ".*"))
            show(text.matches(regex));
    }

    static String randomPattern(Random random, int depth) {
        StringBuilder regex = new StringBuilder();
        for (int terms = 1 + random.nextInt(3); terms > 0; terms--) {
            String[] openers = {"(", "(?:", "(?>", "(?=", "(?!"};
            String[] repeats = {"*", "+", "?", "{2}", "{1,2}", "{2,}"};
            int kind = depth > 0 ? random.nextInt(10) : openers.length;
            regex.append(kind < openers.length
                            ? openers[kind] + randomPattern(random, depth - 1) + ")"
                            : "aab.".charAt(random.nextInt(4)));
            if (random.nextBoolean())
                regex.append(repeats[random.nextInt(repeats.length)])
                        .append(List.of("", "", "?", "+").get(random.nextInt(4)));
            regex.append(random.nextInt(5) == 0 ? "|" : "");
        }
        return regex.toString();
    }

    public static void main(String[] args) {
        findAll("aab abab Ba_1", "a*", "a+?b", "(a|ab)(b|a)*", "(?:ab){2}", "(a)|(b)", "a{1,2}+a",
                "(?>a+)b", "\\b\\w", "\\B.", "(\\w)\\1", "(?i)b[A]", "(?i:b)a", "[^a-b\\s]",
                "[a-z&&[^a]]", "a(?=b)", "a(?!b)", "(?<=a{2})b", "(?<!a)b", "(a*)*b", "(a*?)+?b",
                "(?<x>.)b\\k<x>", "\\Ga", "((a)|b)+", "(?x) a b # comment", ".*");
        findAll("one\r\ntwo.\n\n3+4\ud83d\ude00\n", "^.", "(?m)^.", ".$", "(?m).$", "(?s).\\z",
                "\\R", "\\Q3+4\\E.", "\\p{Punct}|\\P{ASCII}", "[]+.-]", "\\x74\\u0077\\0157",
                "\\d\\D\\S");
        show("2024-03-09".replaceAll("(?<y>\\d+)-(\\d+)-(\\d+)", "$3.$2.${y}\\$"),
                "a.b.c".replaceFirst("\\.", "!"), "abc".replaceAll("", "-"),
                Pattern.compile("\\d+").matcher("a1b22").replaceAll(
                        m -> "<" + m.group().length() + ">"),
                " a  b ".split("\\s+"), "a1b22c".split("(?<=\\d)(?=\\D)"),
                "a|b".split(Pattern.quote("|")), "x".repeat(50_000).matches("[xy]*"));
        for (String bad : List.of("(a", "a)", "[a", "*", "a{2,1}", "[b-a]", "\\y", "\\p{Nope}"))
            attempt(() -> Pattern.compile(bad));
        attempt(() -> Pattern.compile("a").matcher("b").group());
        attempt(() -> "a".replaceAll("a", "$2"));
        findAll("aababbbcaab", "(?:a+){2}+b", "(a){2,}+a|");
        properties();
        longOnes();
        Random random = new Random(1);
        for (int i = 0; i < scaled(1000); i++) {
            String regex = randomPattern(random, 2);
            show(regex, "aababbbcaab".replaceAll(regex, "<$0>"));
        }
    }
}
