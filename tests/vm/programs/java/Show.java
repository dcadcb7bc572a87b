import java.util.Arrays;

/** The base of the programs: prints values, and the outcome of code that may throw. */
class Show {
    interface Attempt {
        Object run() throws Throwable;
    }

    interface Action {
        void run() throws Throwable;
    }

    static void show(Object... values) {
        String text = Arrays.deepToString(values);
        System.out.println(text.substring(1, text.length() - 1));
    }

    /** Shows the result, or the exception with its message. */
    static void attempt(Attempt code) {
        try {
            show(code.run());
        } catch (Throwable e) {
            show(e);
        }
    }

    /** Shows only the class of the exception, for messages that the API leaves open. */
    static void refused(Action code) {
        try {
            code.run();
            show("accepted");
        } catch (Throwable e) {
            show(e.getClass().getName());
        }
    }

    /** A count of rounds, cut down when every allocation collects. */
    static int scaled(int rounds) {
        return Boolean.getBoolean("small") ? Math.max(rounds / 100, 2) : rounds;
    }
}
