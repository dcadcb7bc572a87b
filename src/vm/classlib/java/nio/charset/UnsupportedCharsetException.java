package java.nio.charset;

/** No character set has the given name. */
public class UnsupportedCharsetException extends IllegalArgumentException {
    public UnsupportedCharsetException(String name) { super(name); }

    public String getCharsetName() { return getMessage(); }
}
