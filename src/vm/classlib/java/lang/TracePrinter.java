package java.lang;

import java.util.Arrays;

/** Lays out a stack trace with its suppressed exceptions and causes. */
final class TracePrinter {
    // The launcher has both too, for a main class that cannot be loaded.
    private static final String[] JDK_PACKAGES = {
            "java.", "javax.", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml."};
    private static final String ADVICE = "rtvm has only a small part of the JDK. "
            + "To time this program on a full JVM: rt-timing run --java -- java ...\n";

    private final StringBuilder text = new StringBuilder();
    private Throwable[] seen = new Throwable[4];
    private int seenCount;

    private TracePrinter() {}

    static String describe(Throwable exception) {
        TracePrinter printer = new TracePrinter();
        printer.printChain(exception, new StackTraceElement[0], "", "");
        for (int i = 0; i < printer.seenCount; i++)
            if (namesAbsentPartOfJdk(printer.seen[i]))
                return printer.text + ADVICE;
        return printer.text.toString();
    }

    /** A message begins with the class, but that of a method with a quote and its result type. */
    private static boolean namesAbsentPartOfJdk(Throwable exception) {
        boolean isAbsence = exception instanceof NoClassDefFoundError
                || exception instanceof ClassNotFoundException
                || exception instanceof NoSuchMethodError;
        String message = isAbsence ? exception.getMessage() : null;
        if (message == null)
            return false;
        String name = message.substring(message.startsWith("'") ? message.indexOf(' ') + 1 : 0);
        for (String prefix : JDK_PACKAGES)
            if (name.replace('/', '.').startsWith(prefix))
                return true;
        return false;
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
