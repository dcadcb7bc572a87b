package java.nio.charset;

/** One of the six standard character sets. The default is UTF-8 in every locale. */
public abstract class Charset implements Comparable<Charset> {
    private final String name;

    Charset(String name) { this.name = name; }

    public static Charset defaultCharset() { return StandardCharsets.UTF_8; }

    public static boolean isSupported(String name) { return find(name) != null; }

    public static Charset forName(String name) {
        Charset found = find(name);
        if (found == null)
            throw new UnsupportedCharsetException(name);
        return found;
    }

    public final String name() { return name; }

    public String displayName() { return name; }

    public final int compareTo(Charset other) { return name.compareTo(other.name); }

    public final String toString() { return name; }

    private static Charset find(String name) {
        switch (name.toUpperCase().replace("-", "").replace("_", "")) {
            case "UTF8":
                return StandardCharsets.UTF_8;
            case "ISO88591":
            case "LATIN1":
                return StandardCharsets.ISO_8859_1;
            case "USASCII":
            case "ASCII":
                return StandardCharsets.US_ASCII;
            case "UTF16":
                return StandardCharsets.UTF_16;
            case "UTF16BE":
                return StandardCharsets.UTF_16BE;
            case "UTF16LE":
                return StandardCharsets.UTF_16LE;
            default:
                return null;
        }
    }
}
