import java.util.ArrayList;
import java.util.List;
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
    }
}
