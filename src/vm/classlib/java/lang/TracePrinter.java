package java.lang;

import java.util.Arrays;

/** Lays out a stack trace with its suppressed exceptions and causes. */
final class TracePrinter {
    private final StringBuilder text = new StringBuilder();
    private Throwable[] seen = new Throwable[4];
    private int seenCount;

    private TracePrinter() {}

    static String describe(Throwable exception) {
        TracePrinter printer = new TracePrinter();
        printer.printChain(exception, new StackTraceElement[0], "", "");
        return printer.text.toString();
    }

    private void printChain(
            Throwable first, StackTraceElement[] outerTrace, String indent, String firstCaption) {
        StackTraceElement[] enclosing = outerTrace;
        String caption = firstCaption;
        for (Throwable exception = first; exception != null; exception = exception.getCause()) {
            text.append(indent).append(caption);
            if (!markSeen(exception)) {
                text.append("[CIRCULAR REFERENCE: ").append(exception).append("]\n");
                return;
            }
            StackTraceElement[] trace = exception.getStackTrace();
            text.append(exception).append('\n');
            printFrames(trace, enclosing, indent);
            for (Throwable suppressed : exception.getSuppressed())
                printChain(suppressed, trace, indent + "\t", "Suppressed: ");
            enclosing = trace;
            caption = "Caused by: ";
        }
    }

    private void printFrames(
            StackTraceElement[] trace, StackTraceElement[] enclosing, String indent) {
        int shared = 0;
        while (shared < Math.min(trace.length, enclosing.length)
                && trace[trace.length - 1 - shared].equals(
                        enclosing[enclosing.length - 1 - shared]))
            shared++;
        for (int i = 0; i < trace.length - shared; i++)
            text.append(indent).append("\tat ").append(trace[i]).append('\n');
        if (shared > 0)
            text.append(indent).append("\t... ").append(shared).append(" more\n");
    }

    private boolean markSeen(Throwable exception) {
        for (int i = 0; i < seenCount; i++)
            if (seen[i] == exception)
                return false;
        if (seenCount == seen.length)
            seen = Arrays.copyOf(seen, 2 * seenCount);
        seen[seenCount++] = exception;
        return true;
    }
}
