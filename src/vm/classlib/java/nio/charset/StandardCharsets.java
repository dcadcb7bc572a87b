package java.nio.charset;

/** The character sets that every Java platform has. */
public final class StandardCharsets {
    public static final Charset US_ASCII = named("US-ASCII");
    public static final Charset ISO_8859_1 = named("ISO-8859-1");
    public static final Charset UTF_8 = named("UTF-8");
    public static final Charset UTF_16BE = named("UTF-16BE");
    public static final Charset UTF_16LE = named("UTF-16LE");
    public static final Charset UTF_16 = named("UTF-16");

    private StandardCharsets() {}

    private static Charset named(String name) {
        return new Charset(name) {};
    }
}
