package java.util;

import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.io.PrintStream;
import rtvm.internal.Printf;

/** Writes formatted text to a destination. */
public final class Formatter implements Closeable, Flushable {
    private final Appendable out;
    private IOException failure;

    public Formatter() { this(new StringBuilder()); }

    public Formatter(Locale locale) { this(); }

    public Formatter(Appendable out) { this.out = out != null ? out : new StringBuilder(); }

    public Formatter(Appendable out, Locale locale) { this(out); }

    public Formatter(PrintStream out) { this((Appendable) out); }

    public Formatter format(Locale locale, String format, Object... arguments) {
        return format(format, arguments);
    }

    public Formatter format(String format, Object... arguments) {
        try {
            out.append(Printf.format(format, arguments));
        } catch (IOException e) {
            failure = e;
        }
        return this;
    }

    public Appendable out() { return out; }

    public IOException ioException() { return failure; }

    public String toString() { return out.toString(); }

    public void flush() {
        try {
            if (out instanceof Flushable)
                ((Flushable) out).flush();
        } catch (IOException e) {
            failure = e;
        }
    }

    public void close() {
        try {
            if (out instanceof Closeable)
                ((Closeable) out).close();
        } catch (IOException e) {
            failure = e;
        }
    }
}
