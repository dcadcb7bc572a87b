package java.util.regex;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** A parsed piece of a pattern, which becomes a step once it is told what follows it. */
interface Term {
    int UNBOUNDED = Integer.MAX_VALUE;

    Step before(Step next);

    /** How a repetition gives back what it has taken. */
    enum Greed { GREEDY, LAZY, POSSESSIVE }

    static Term sequence(List<Term> terms) {
        return terms.size() == 1 ? terms.get(0) : next -> {
            Step step = next;
            for (int i = terms.size() - 1; i >= 0; i--)
                step = terms.get(i).before(step);
            return step;
        };
    }

    static Term choice(List<Term> terms) {
        return terms.size() == 1 ? terms.get(0) : next -> {
            Step[] options = new Step[terms.size()];
            Arrays.setAll(options, i -> terms.get(i).before(next));
            return (m, at) -> {
                for (Step option : options)
                    if (option.matches(m, at))
                        return true;
                return false;
            };
        };
    }

    /** Consumes nothing. */
    static Term condition(Step test) {
        return next -> (m, at) -> test.matches(m, at) && next.matches(m, at);
    }

    static Term group(int number, Term body) {
        return next -> {
            Step inside = body.before((m, at) -> {
                int oldStart = m.bounds[2 * number];
                int oldEnd = m.bounds[2 * number + 1];
                int opened = m.opened[number];
                m.setGroup(number, opened, at);
                if (next.matches(m, at))
                    return true;
                m.setGroup(number, oldStart, oldEnd);
                m.opened[number] = opened;
                return false;
            });
            return (m, at) -> {
                int outer = m.opened[number];
                m.opened[number] = at;
                boolean matched = inside.matches(m, at);
                m.opened[number] = outer;
                return matched;
            };
        };
    }

    static Term backReference(int number, boolean ignoreCase) {
        return next -> (m, at) -> {
            String wanted = number <= m.groupCount() ? m.captured(number) : null;
            return wanted != null && (wanted.isEmpty() || m.has(at + wanted.length() - 1))
                    && wanted.regionMatches(ignoreCase, 0,
                            m.text.subSequence(at, at + wanted.length()).toString(), 0,
                            wanted.length())
                    && next.matches(m, at + wanted.length());
        };
    }

    /** Takes the body's first match, and never comes back for another. */
    static Term atomic(Term body) {
        Step alone = body.before((m, at) -> {
            m.atomicEnd = at;
            return true;
        });
        return next -> (m, at) -> alone.matches(m, at) && next.matches(m, m.atomicEnd);
    }

    static Term lookAhead(Term body, boolean wanted) {
        Step alone = body.before((m, at) -> true);
        return condition((m, at) -> alone.matches(m, at) == wanted);
    }

    static Term lookBehind(Term body, int maxLength, boolean wanted) {
        Step alone = body.before((m, at) -> at == m.lookBehindEnd);
        return condition((m, at) -> {
            int outer = m.lookBehindEnd;
            boolean found = false;
            m.lookBehindEnd = at;
            for (int start = at; !found && start >= Math.max(m.from, at - maxLength); start--)
                found = alone.matches(m, start);
            m.lookBehindEnd = outer;
            return found == wanted;
        });
    }

    static Term repeat(Term body, int min, int max, Greed greed, int loop) {
        if (greed == Greed.POSSESSIVE)
            return atomic(repeat(body, min, max, Greed.GREEDY, loop));
        if (body instanceof OneOf)
            return next -> ((OneOf) body).repeated(min, max, greed == Greed.LAZY, next);
        return next -> new Loop(body, min, max, greed == Greed.LAZY, loop, next)::enter;
    }

    /** One code point of a set. Repeating it needs no recursion. */
    final class OneOf implements Term {
        private final IntPredicate set;

        OneOf(IntPredicate set) { this.set = set; }

        public Step before(Step next) {
            return (m, at) -> {
                int end = advance(m, at);
                return end >= 0 && next.matches(m, end);
            };
        }

        Step repeated(int min, int max, boolean lazy, Step next) {
            return lazy ? (m, at)
                           -> takeFewest(m, at, min, max, next)
                        : (m, at) -> takeMost(m, at, min, max, next);
        }

        private int advance(Matcher m, int at) {
            if (!m.has(at))
                return -1;
            int c = Character.codePointAt(m.text, at);
            return set.test(c) ? at + Character.charCount(c) : -1;
        }

        private boolean takeFewest(Matcher m, int start, int min, int max, Step next) {
            for (int count = 0, at = start; at >= 0 && count <= max; count++, at = advance(m, at))
                if (count >= min && next.matches(m, at))
                    return true;
            return false;
        }

        private boolean takeMost(Matcher m, int start, int min, int max, Step next) {
            int at = start;
            int count = 0;
            for (; count < max; count++) {
                int end = advance(m, at);
                if (end < 0)
                    break;
                at = end;
            }
            for (; count >= min; count--) {
                if (next.matches(m, at))
                    return true;
                if (count > 0)
                    at -= Character.charCount(Character.codePointBefore(m.text, at));
            }
            return false;
        }
    }

    /**
     * The repetition of anything else. It counts its rounds in the matcher, and stops after one
     * that took nothing.
     */
    final class Loop {
        private final Step body;
        private final Step next;
        private final int min;
        private final int max;
        private final boolean lazy;
        private final int index;

        Loop(Term body, int min, int max, boolean lazy, int index, Step next) {
            this.body = body.before(this::endRound);
            this.next = next;
            this.min = min;
            this.max = max;
            this.lazy = lazy;
            this.index = index;
        }

        boolean enter(Matcher m, int at) { return proceed(m, at, 0); }

        private boolean endRound(Matcher m, int at) {
            return at == m.roundStarts[index] ? next.matches(m, at)
                                              : proceed(m, at, m.rounds[index]);
        }

        private boolean proceed(Matcher m, int at, int done) {
            if (done < min)
                return round(m, at, done);
            if (lazy)
                return next.matches(m, at) || done < max && round(m, at, done);
            return done < max && round(m, at, done) || next.matches(m, at);
        }

        private boolean round(Matcher m, int at, int done) {
            int outerRounds = m.rounds[index];
            int outerStart = m.roundStarts[index];
            m.rounds[index] = done + 1;
            m.roundStarts[index] = at;
            boolean matched = body.matches(m, at);
            m.rounds[index] = outerRounds;
            m.roundStarts[index] = outerStart;
            return matched;
        }
    }
}
