package java.util.regex;

import java.util.List;
import java.util.function.IntPredicate;

/** A parsed piece of a pattern, which becomes a step once it is told what follows it. */
interface Term {
    int UNBOUNDED = Integer.MAX_VALUE;

    Step before(Step next);

    /** How a repetition gives back what it has taken. */
    enum Greed { GREEDY, LAZY, POSSESSIVE }

    /** A question about a place in the text. */
    interface Test {
        boolean holds(Matcher matcher, int at);
    }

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
            Step step = terms.get(terms.size() - 1).before(next);
            for (int i = terms.size() - 2; i >= 0; i--) {
                Step option = terms.get(i).before(next);
                Step others = step;
                step = m -> m.prefer(option, others, 0);
            }
            return step;
        };
    }

    /** Consumes nothing. */
    static Term condition(Test test) { return next -> m -> test.holds(m, m.at) ? next : null; }

    /** The register `opened` holds where the group began, until it ends. */
    static Term group(int number, int opened, Term body) {
        return next -> {
            Step inside = body.before(m -> {
                m.set(m.startOf(number), m.registers[opened]);
                m.set(m.startOf(number) + 1, m.at);
                return next;
            });
            return m -> {
                m.set(opened, m.at);
                return inside;
            };
        };
    }

    static Term backReference(int number, boolean ignoreCase) {
        return next -> m -> {
            String wanted = number <= m.groupCount() ? m.captured(number) : null;
            if (wanted == null || !wanted.isEmpty() && !m.has(m.at + wanted.length() - 1))
                return null;
            String found = m.text.subSequence(m.at, m.at + wanted.length()).toString();
            m.at += wanted.length();
            return wanted.regionMatches(ignoreCase, 0, found, 0, wanted.length()) ? next : null;
        };
    }

    /** Takes the body's first match, and never comes back for another. */
    static Term atomic(Term body) {
        Step alone = body.before(Step.MATCHED);
        return next -> m -> m.run(alone, m.at) ? next : null;
    }

    static Term lookAhead(Term body, boolean wanted) {
        Step alone = body.before(Step.MATCHED);
        return condition((m, at) -> {
            boolean found = m.run(alone, at);
            m.at = at;
            return found == wanted;
        });
    }

    /** The register `end` holds where the body must end. */
    static Term lookBehind(Term body, int maxLength, boolean wanted, int end) {
        Step alone = body.before(m -> m.at == m.registers[end] ? Step.MATCHED : null);
        return condition((m, at) -> {
            boolean found = false;
            m.registers[end] = at;
            for (int start = at; !found && start >= Math.max(m.from, at - maxLength); start--)
                found = m.run(alone, start);
            m.at = at;
            return found == wanted;
        });
    }

    /** It may use two registers, from `register` on. */
    static Term repeat(Term body, int min, int max, Greed greed, int register) {
        if (greed == Greed.POSSESSIVE) {
            Term round = body instanceof OneOf ? body : atomic(body);
            return atomic(repeat(round, min, max, Greed.GREEDY, register));
        }
        if (body instanceof OneOf)
            return next -> new Run((OneOf) body, min, max, greed == Greed.LAZY, next);
        return next -> new Loop(body, min, max, greed == Greed.LAZY, register, next);
    }

    /** One code point of a set. */
    final class OneOf implements Term {
        private final IntPredicate set;

        OneOf(IntPredicate set) { this.set = set; }

        public Step before(Step next) { return m -> advance(m) ? next : null; }

        boolean advance(Matcher m) {
            if (!m.has(m.at))
                return false;
            int c = Character.codePointAt(m.text, m.at);
            if (!set.test(c))
                return false;
            m.at += Character.charCount(c);
            return true;
        }
    }

    /** The repetition of one code point. It leaves one way back, whose note is its count. */
    final class Run implements Step {
        private final OneOf body;
        private final Step next;
        private final Step retry;
        private final int min;
        private final int max;
        private final boolean lazy;

        Run(OneOf body, int min, int max, boolean lazy, Step next) {
            this.body = body;
            this.next = next;
            this.retry = lazy ? this::takeOneMore : this::giveOneBack;
            this.min = min;
            this.max = max;
            this.lazy = lazy;
        }

        public Step take(Matcher m) {
            int count = 0;
            while (count < (lazy ? min : max) && body.advance(m))
                count++;
            return count >= min ? proceed(m, count) : null;
        }

        private Step takeOneMore(Matcher m) {
            return body.advance(m) ? proceed(m, m.note + 1) : null;
        }

        private Step giveOneBack(Matcher m) {
            m.at -= Character.charCount(Character.codePointBefore(m.text, m.at));
            return proceed(m, m.note - 1);
        }

        private Step proceed(Matcher m, int count) {
            return count == (lazy ? max : min) ? next : m.prefer(next, retry, count);
        }
    }

    /**
     * The repetition of anything else. Its registers hold the rounds that it has begun, and where
     * the latest began. It stops after a round that took nothing.
     */
    final class Loop implements Step {
        private final Step body;
        private final Step next;
        private final Step round = this::beginRound;
        private final int min;
        private final int max;
        private final boolean lazy;
        private final int rounds;
        private final int roundStart;

        Loop(Term body, int min, int max, boolean lazy, int register, Step next) {
            this.body = body.before(this::endRound);
            this.next = next;
            this.min = min;
            this.max = max;
            this.lazy = lazy;
            this.rounds = register;
            this.roundStart = register + 1;
        }

        public Step take(Matcher m) {
            m.set(rounds, 0);
            return proceed(m);
        }

        private Step beginRound(Matcher m) {
            // Each change is kept for the way back, so a count that decides nothing stands still.
            if (max != UNBOUNDED || m.registers[rounds] < min)
                m.set(rounds, m.registers[rounds] + 1);
            m.set(roundStart, m.at);
            return body;
        }

        private Step endRound(Matcher m) {
            return m.at == m.registers[roundStart] ? next : proceed(m);
        }

        private Step proceed(Matcher m) {
            int done = m.registers[rounds];
            if (done < min || done >= max)
                return done < min ? round : next;
            return lazy ? m.prefer(next, round, 0) : m.prefer(round, next, 0);
        }
    }
}
