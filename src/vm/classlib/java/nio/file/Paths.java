package java.nio.file;

/** The older spelling of Path.of. */
public final class Paths {
    private Paths() {}

    public static Path get(String first, String... more) { return Path.of(first, more); }
}
