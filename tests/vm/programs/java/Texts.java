import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.StringTokenizer;

/** String, its builders, Character, the character sets and the small text classes. */
public class Texts extends Show {
    public static void main(String[] args) throws Exception {
        strings();
        builders();
        characters();
        charsets();
    }

    static void strings() {
        String s = "Hello, W\u00f6rld \ud83d\ude00 stra\u00dfe";
        show(s, s.length(), s.hashCode(), s.toUpperCase(), s.toLowerCase(), s.indexOf('l', 4),
                s.lastIndexOf("l"), s.indexOf(0x1f600), s.codePointCount(0, s.length()),
                s.codePointBefore(15), s.offsetByCodePoints(13, 1), s.codePoints().sum(),
                s.chars().sum());
        show(s.compareTo("Help"), "a".compareTo("abc"), "\u00c4b".compareToIgnoreCase("\u00e4C"),
                s.regionMatches(true, 7, "w\u00d6r", 0, 3), s.startsWith("W", 7), s.endsWith(""),
                s.indexOf("", 99), s.lastIndexOf("", -1), s.contentEquals(new StringBuilder(s)));
        show("aaa".replace("aa", "b"), "abc".replace("", "-"), "".replace("", "x"),
                "a.b".replace('.', '/'), " \tx y\u2003".trim(), " \tx y\u2003".strip(),
                " ".isBlank(), "ab".repeat(3), String.join("/", List.of("a", "b")),
                "a\r\nb\n\nc\r".lines().toList(), " a\n  b".indent(2), " a\n  b".indent(-1),
                "  a\n    b \n  ".stripIndent());
        for (String text : List.of("", ",", "a,b,,c,,", ",a", "none"))
            show(text.split(","), text.split(",", 2), text.split(",", -1), text.split(""),
                    text.split("\\s*,\\s*").length, text.split(",").length);
        attempt(() -> "abc".charAt(-1));
        attempt(() -> "abc".charAt(3));
        attempt(() -> s.substring(3, 2));
        attempt(() -> s.substring(99));
        attempt(() -> new String(new char[2], 1, 2));
        attempt(() -> s.repeat(-1));
        StringTokenizer tokens = new StringTokenizer("a, b;;c ", ",; ");
        show(tokens.countTokens(), Collections.list(tokens),
                Collections.list(new StringTokenizer("1+2*(3)", "+*()", true)));
        refused(tokens::nextToken);
        show(new StringJoiner(",", "[", "]"), new StringJoiner(",").setEmptyValue("none"),
                new StringJoiner("-", "<", ">")
                        .add("a")
                        .merge(new StringJoiner("+").add("b").add(null)));
    }

    static void builders() {
        StringBuilder b = new StringBuilder()
                                  .append(1)
                                  .append(Long.MIN_VALUE)
                                  .append('c')
                                  .append(2.5)
                                  .append(1e10f)
                                  .append(false)
                                  .append((Object) null)
                                  .append(new char[] {'x', 'y'}, 1, 1)
                                  .append("range", 1, 3)
                                  .appendCodePoint(0x1f600);
        show(b.toString(), b.capacity() >= b.length(), b.reverse().toString(),
                b.insert(2, 7L)
                        .insert(0, "<")
                        .delete(5, 9)
                        .deleteCharAt(3)
                        .replace(4, 6, "long text")
                        .toString(),
                b.indexOf("t", 10), b.lastIndexOf("8"), b.substring(3, 8));
        b.setLength(1);
        b.setLength(3);
        b.setCharAt(1, 'z');
        show(b.chars().boxed().toList(), b.append(b).length(), b.compareTo(new StringBuilder("<z")),
                new StringBuffer("ab").append(1.0f).insert(1, 'x').reverse());
        attempt(() -> b.charAt(6));
        attempt(() -> b.deleteCharAt(-1));
        attempt(() -> b.insert(7, "x"));
        attempt(() -> b.delete(7, 9));
        attempt(() -> b.substring(2, 1));
    }

    static void characters() {
        long digest = 0;
        for (char c = 0; c < 0x80; c++)
            digest = 31 * digest + describe(c).hashCode();
        show(digest);
        for (char c : "\u00a0\u00e9\u00d7\u0416\u03c9\u0665\u4e2d\u2003\u20ac".toCharArray())
            show(describe(c));
        show(Character.forDigit(11, 16), Character.toChars(0x10437).length,
                Character.toUpperCase(0x10437), Character.valueOf('a') == Character.valueOf('a'));
    }

    static String describe(char c) {
        return List
                .of(Character.isLetter(c), Character.isDigit(c), Character.isUpperCase(c),
                        Character.isLowerCase(c), Character.isWhitespace(c),
                        Character.isSpaceChar(c), Character.isISOControl(c),
                        Character.isJavaIdentifierStart(c), Character.isJavaIdentifierPart(c),
                        Character.toUpperCase(c), Character.toLowerCase(c), Character.digit(c, 16),
                        Character.getNumericValue(c))
                .toString();
    }

    static void charsets() throws Exception {
        for (String name : List.of("UTF-8", "iso-8859-1", "US-ASCII", "UTF-16", "UTF-16LE")) {
            byte[] bytes = "a\u00e9\u20ac\ud83d\ude00".getBytes(name);
            show(Charset.forName(name), bytes, new String(bytes, name));
        }
        show("\ud83d!".getBytes(StandardCharsets.UTF_8));
        attempt(() -> "".getBytes("EBCDIC-9"));
        Random random = new Random(3);
        int[] alphabet = {
                0x41, 0x80, 0x9f, 0xa0, 0xbf, 0xc0, 0xc3, 0xe0, 0xe2, 0xed, 0xf0, 0xf4, 0xff};
        long digest = 0;
        for (int round = 0; round < scaled(5000); round++) {
            byte[] bytes = new byte[5];
            for (int i = 0; i < bytes.length; i++)
                bytes[i] = (byte) alphabet[random.nextInt(alphabet.length)];
            digest = 31 * digest + new String(bytes, StandardCharsets.UTF_8).hashCode();
        }
        show(digest);
    }
}
