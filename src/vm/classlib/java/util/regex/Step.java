package java.util.regex;

/**
 * The rest of a pattern from some point on. All state is in the matcher, so threads can share
 * steps.
 */
interface Step {
    boolean matches(Matcher matcher, int at);
}
