package java.lang;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Serializable;
import java.util.Arrays;

/** The root of all exceptions and errors. */
public class Throwable implements Serializable {
    private String detailMessage;
    private Throwable cause;

    /** The VM's compact record of the frames, decoded on demand. */
    private transient Object backtrace;
    private StackTraceElement[] stackTrace;
    private Throwable[] suppressed;
    // All three default to false, so that an instance that the VM allocated bare is valid.
    private boolean causeIsSet;
    private boolean suppressionIsOff;
    private boolean traceIsOff;

    public Throwable() { fillInStackTrace(); }

    public Throwable(String message) {
        fillInStackTrace();
        detailMessage = message;
    }

    public Throwable(String message, Throwable cause) { this(message, cause, true, true); }

    public Throwable(Throwable cause) { this(cause == null ? null : cause.toString(), cause); }

    protected Throwable(String message, Throwable cause, boolean enableSuppression,
            boolean writableStackTrace) {
        if (writableStackTrace)
            fillInStackTrace();
        this.detailMessage = message;
        this.cause = cause;
        causeIsSet = true;
        suppressionIsOff = !enableSuppression;
        traceIsOff = !writableStackTrace;
    }

    public String getMessage() { return detailMessage; }

    public String getLocalizedMessage() { return getMessage(); }

    public Throwable getCause() { return cause; }

    public synchronized Throwable initCause(Throwable newCause) {
        if (causeIsSet)
            throw new IllegalStateException(
                    "Can't overwrite cause with " + (newCause == null ? "a null" : newCause), this);
        if (newCause == this)
            throw new IllegalArgumentException("Self-causation not permitted", this);
        cause = newCause;
        causeIsSet = true;
        return this;
    }

    public String toString() {
        String message = getLocalizedMessage();
        return message == null ? getClass().getName() : getClass().getName() + ": " + message;
    }

    public void printStackTrace() { printStackTrace(System.err); }

    public void printStackTrace(PrintStream out) { out.print(TracePrinter.describe(this)); }

    public void printStackTrace(PrintWriter out) {
        out.print(TracePrinter.describe(this));
        out.flush();
    }

    public Throwable fillInStackTrace() {
        if (!traceIsOff) {
            backtrace = captureStack();
            stackTrace = null;
        }
        return this;
    }

    public StackTraceElement[] getStackTrace() {
        if (stackTrace == null)
            stackTrace = backtrace == null ? new StackTraceElement[0] : decodeStack(backtrace);
        return stackTrace.clone();
    }

    public void setStackTrace(StackTraceElement[] trace) {
        StackTraceElement[] copy = trace.clone();
        for (int i = 0; i < copy.length; i++)
            if (copy[i] == null)
                throw new NullPointerException("stackTrace[" + i + "]");
        if (!traceIsOff)
            stackTrace = copy;
    }

    public final synchronized void addSuppressed(Throwable exception) {
        if (exception == this)
            throw new IllegalArgumentException("Self-suppression not permitted", exception);
        if (exception == null)
            throw new NullPointerException("Cannot suppress a null exception.");
        if (suppressionIsOff)
            return;
        suppressed = suppressed == null ? new Throwable[1]
                                        : Arrays.copyOf(suppressed, suppressed.length + 1);
        suppressed[suppressed.length - 1] = exception;
    }

    public final synchronized Throwable[] getSuppressed() {
        return suppressed == null ? new Throwable[0] : suppressed.clone();
    }

    /** Records the stack, less the fillInStackTrace and constructor frames of this throwable. */
    private native Object captureStack();

    private static native StackTraceElement[] decodeStack(Object backtrace);
}
