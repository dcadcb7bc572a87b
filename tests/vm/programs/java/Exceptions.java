import java.io.PrintWriter;
import java.io.StringWriter;

/** Handlers, resources and stack traces. It ends with an uncaught exception. */
public class Exceptions extends Show {
    static class Resource implements AutoCloseable {
        final String name;

        Resource(String name) { this.name = name; }

        public void close() {
            show("closing", name);
            throw new IllegalStateException(name);
        }
    }

    static class Cheap extends RuntimeException {
        private static final long serialVersionUID = 1;

        Cheap() { super("cheap", null, false, false); }
    }

    static void useResources() {
        try (Resource a = new Resource("a"); Resource b = new Resource("b")) {
            descend(a.name.length() + b.name.length());
        }
    }

    static int descend(int depth) { return depth == 0 ? 1 / depth : descend(depth - 1); }

    static synchronized void failLocked() { throw new Cheap(); }

    public static void main(String[] args) {
        System.setErr(System.out);
        try {
            useResources();
        } catch (IllegalArgumentException | ArithmeticException e) {
            new Error("wrapper", e).printStackTrace();
        }
        try {
            failLocked();
        } catch (Cheap e) {
            e.addSuppressed(new Error());
            show(e.getStackTrace().length, e.getSuppressed().length,
                    Thread.holdsLock(Exceptions.class));
        }
        Exception first = new Exception("first");
        Exception second = new Exception(first);
        first.initCause(second);
        StringWriter text = new StringWriter();
        first.printStackTrace(new PrintWriter(text));
        show(text);
        attempt(() -> first.initCause(null));
        attempt(() -> new AssertionError(first).getCause());
        refused(() -> { throw null; });
        refused(() -> new Object().notify());
        StackTraceElement top = new Throwable().getStackTrace()[0];
        show(top.getClassName(), top.getMethodName(), top.getFileName(), top.getLineNumber());
        int caught = 0;
        for (int i = 0; i < scaled(20_000); i++) {
            try {
                descend(i % 8);
            } catch (ArithmeticException e) {
                caught++;
            }
        }
        show(caught);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> show("hook")));
        useResources();
    }
}
