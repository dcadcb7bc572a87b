package java.util;

/** Joins texts with a delimiter, between a prefix and a suffix. */
public final class StringJoiner {
    private final String delimiter;
    private final String prefix;
    private final String suffix;
    private String emptyValue;

    /** Null until the first text comes. */
    private StringBuilder body;

    public StringJoiner(CharSequence delimiter) { this(delimiter, "", ""); }

    public StringJoiner(CharSequence delimiter, CharSequence prefix, CharSequence suffix) {
        this.delimiter = delimiter.toString();
        this.prefix = prefix.toString();
        this.suffix = suffix.toString();
    }

    public StringJoiner setEmptyValue(CharSequence text) {
        emptyValue = text.toString();
        return this;
    }

    public StringJoiner add(CharSequence text) {
        body = (body == null ? new StringBuilder() : body.append(delimiter)).append(text);
        return this;
    }

    public StringJoiner merge(StringJoiner other) {
        return other.body == null ? this : add(other.body.toString());
    }

    public int length() { return toString().length(); }

    public String toString() {
        if (body == null)
            return emptyValue != null ? emptyValue : prefix.concat(suffix);
        return prefix + body + suffix;
    }
}
