package java.util.regex;

/**
 * The rest of a pattern from some point on. A step never calls the next one, but returns it, so no
 * text or pattern is too long for the stack. All state is in the matcher, so threads can share
 * steps.
 */
interface Step {
    /** What a pattern, or a part that is matched alone, returns at its end. */
    Step MATCHED = matcher -> null;

    /** Moves the matcher on and returns the next step, or returns null to go back. */
    Step take(Matcher matcher);
}
