package java.util;

/** A conversion's flags contradict each other. */
public class IllegalFormatFlagsException extends IllegalFormatException {
    public IllegalFormatFlagsException(String flags) { super("Flags = '" + flags + "'"); }
}
