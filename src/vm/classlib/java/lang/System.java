package java.lang;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** The standard streams, the clocks, the properties and the environment. */
public final class System {
    // Not final, unlike the JDK's, so that no compiler takes them for constants: the setters assign
    // them.
    public static InputStream in = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
    public static PrintStream out = standardStream(FileDescriptor.out);
    public static PrintStream err = standardStream(FileDescriptor.err);
    private static Properties properties;

    private System() {}

    public static native void arraycopy(
            Object source, int sourceStart, Object target, int targetStart, int length);

    public static native int identityHashCode(Object object);

    public static native long nanoTime();

    public static native long currentTimeMillis();

    public static void setIn(InputStream stream) { in = stream; }

    public static void setOut(PrintStream stream) { out = stream; }

    public static void setErr(PrintStream stream) { err = stream; }

    public static void exit(int status) { Runtime.getRuntime().exit(status); }

    public static void gc() { Runtime.getRuntime().gc(); }

    public static void runFinalization() { Runtime.getRuntime().runFinalization(); }

    public static String lineSeparator() { return "\n"; }

    public static synchronized Properties getProperties() {
        if (properties == null)
            properties = Host.properties(vmProperties());
        return properties;
    }

    public static String getProperty(String key) {
        return getProperties().getProperty(checkKey(key));
    }

    public static String getProperty(String key, String fallback) {
        return getProperties().getProperty(checkKey(key), fallback);
    }

    public static String setProperty(String key, String value) {
        return (String) getProperties().setProperty(checkKey(key), value);
    }

    public static String clearProperty(String key) {
        return (String) getProperties().remove(checkKey(key));
    }

    public static String getenv(String name) { return getenv().get(Objects.requireNonNull(name)); }

    public static Map<String, String> getenv() { return Host.environment(); }

    private static String checkKey(String key) {
        if (key == null)
            throw new NullPointerException("key can't be null");
        if (key.isEmpty())
            throw new IllegalArgumentException("key can't be empty");
        return key;
    }

    private static PrintStream standardStream(FileDescriptor file) {
        return new PrintStream(new BufferedOutputStream(new FileOutputStream(file)), true);
    }

    /** Keys and values in turn: java.class.path, and those of the -D options. */
    private static native String[] vmProperties();
}
