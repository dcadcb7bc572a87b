/** What a handler sees of its variables, what is unlocked on the way, and what a trace says. */
public final class Unwinding {
    private static int depth;
    private int[] data;

    int first() {
        return data[0];
    }

    int second() {
        return first() + 1;
    }

    static void printTrace(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            System.out.println(frame.getMethodName() + ":" + frame.getLineNumber());
        }
    }

    /** In the loop both calls are inlined, and must still show. */
    static void inlinedFrames() {
        Unwinding empty = new Unwinding();
        for (int i = 0; i < 2; i++) {
            try {
                depth += empty.second();
            } catch (NullPointerException e) {
                printTrace(e);
            }
            try {
                System.arraycopy(new int[1], 0, new int[1], 0, 1 + i);
            } catch (IndexOutOfBoundsException e) {
                printTrace(e);
            }
        }
    }

    static int fail(int unless) {
        if (unless != 0) {
            return unless;
        }
        throw new IllegalStateException();
    }

    static void variables(int stage) {
        int i = 1;
        double d = 0.5;
        String s = "start";
        try {
            i = 10 / stage;
            d *= i;
            s = s + i;
            i = fail(stage - 1);
            d += new int[3][stage - 2 == 0 ? -1 : 1].length;
            s = (String) (stage == 3 ? new Object() : s + d);
        } catch (ArithmeticException | IllegalStateException e) {
            i += 100;
        } catch (RuntimeException e) {
            d = -d;
        } finally {
            System.out.println(i + " " + d + " " + s);
        }
    }

    synchronized int locked(int levels) {
        synchronized (Unwinding.class) {
            return levels == 0 ? fail(0) : locked(levels - 1);
        }
    }

    static void unlocking() {
        Unwinding lock = new Unwinding();
        try {
            lock.locked(3);
        } catch (IllegalStateException e) {
            System.out.println(Thread.holdsLock(lock) + " " + Thread.holdsLock(Unwinding.class));
        }
    }

    synchronized void descend(int[] kept) {
        depth++;
        try {
            descend(kept);
        } finally {
            kept[0]++;
        }
    }

    static void overflow() {
        Unwinding lock = new Unwinding();
        int[] returns = new int[1];
        depth = 0;
        try {
            lock.descend(returns);
        } catch (StackOverflowError e) {
            System.out.println((depth > 1000) + " " + (returns[0] == depth) + " "
                + Thread.holdsLock(lock));
        }
    }

    public static void main(String[] args) {
        inlinedFrames();
        for (int stage = 0; stage < 5; stage++) {
            variables(stage);
        }
        unlocking();
        overflow();
        overflow();
    }
}
