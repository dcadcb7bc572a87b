package java.lang;

import java.io.Serializable;

/** The box of boolean. */
public final class Boolean implements Serializable, Comparable<Boolean> {
    public static final Boolean TRUE = new Boolean(true);
    public static final Boolean FALSE = new Boolean(false);

    @SuppressWarnings("unchecked")
    public static final Class<Boolean> TYPE = (Class<Boolean>) Class.getPrimitiveClass("boolean");
    private final boolean value;

    public Boolean(boolean value) { this.value = value; }

    public Boolean(String text) { value = parseBoolean(text); }

    public static Boolean valueOf(boolean value) { return value ? TRUE : FALSE; }

    public static Boolean valueOf(String text) { return valueOf(parseBoolean(text)); }

    public static boolean parseBoolean(String text) { return "true".equalsIgnoreCase(text); }

    public static boolean getBoolean(String property) {
        return parseBoolean(System.getProperty(property));
    }

    public static String toString(boolean value) { return String.valueOf(value); }

    public static int hashCode(boolean value) { return value ? 1231 : 1237; }

    public static int compare(boolean a, boolean b) { return (a ? 1 : 0) - (b ? 1 : 0); }

    public static boolean logicalAnd(boolean a, boolean b) { return a && b; }

    public static boolean logicalOr(boolean a, boolean b) { return a || b; }

    public static boolean logicalXor(boolean a, boolean b) { return a != b; }

    public boolean booleanValue() { return value; }

    public int hashCode() { return hashCode(value); }

    public boolean equals(Object other) {
        return other instanceof Boolean && value == ((Boolean) other).value;
    }

    public int compareTo(Boolean other) { return compare(value, other.value); }

    public String toString() { return toString(value); }
}
