package java.util.regex;

/** A regular expression is malformed. */
public class PatternSyntaxException extends IllegalArgumentException {
    private final String description;
    private final String pattern;
    private final int index;

    public PatternSyntaxException(String description, String pattern, int index) {
        this.description = description;
        this.pattern = pattern;
        this.index = index;
    }

    public String getDescription() { return description; }

    public String getPattern() { return pattern; }

    public int getIndex() { return index; }

    public String getMessage() {
        return description + (index < 0 ? "" : " near index " + index) + "\n" + pattern
                + (index < 0 || index >= pattern.length() ? ""
                                                          : "\n"
                                        + " ".repeat(index) + "^");
    }
}
