import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * An incremental solver of one-way constraints with strengths, in the manner of DeltaBlue.
 * It measures small polymorphic methods, collections and short-lived objects.
 */
public final class Constraints {
    private static int lastMark;

    private enum Strength {
        NONE, WEAK, NORMAL, STRONG, REQUIRED;

        boolean beats(Strength other) {
            return ordinal() > other.ordinal();
        }
    }

    private static final class Variable {
        final List<Constraint> constraints = new ArrayList<>();
        Constraint writer;
        /** The weakest constraint that would have to yield for this variable to change. */
        Strength resistance = Strength.NONE;
        int mark;
        int value;
    }

    private abstract static class Constraint {
        final Strength strength;
        final Variable[] variables;
        Variable output;

        Constraint(Strength strength, Variable... variables) {
            this.strength = strength;
            this.variables = variables;
        }

        abstract void execute();

        Variable input() {
            if (variables.length == 1) {
                return null;
            }
            return output == variables[0] ? variables[1] : variables[0];
        }

        /** Takes over the least resistant variable, and returns the constraint that loses it. */
        Constraint enforce(int mark) {
            output = null;
            Strength weakest = strength;
            for (Variable variable : variables) {
                if (variable.mark != mark && weakest.beats(variable.resistance)) {
                    weakest = variable.resistance;
                    output = variable;
                }
            }
            if (output == null) {
                return null;
            }
            Constraint loser = output.writer;
            if (loser != null) {
                loser.output = null;
            }
            output.writer = this;
            output.mark = mark;
            refresh(downstream(output));
            return loser;
        }

        void satisfy() {
            int mark = ++lastMark;
            Constraint pending = this;
            while (pending != null) {
                pending = pending.enforce(mark);
            }
        }

        Constraint add() {
            for (Variable variable : variables) {
                variable.constraints.add(this);
            }
            satisfy();
            return this;
        }

        void remove() {
            for (Variable variable : variables) {
                variable.constraints.remove(this);
            }
            if (output == null) {
                return;
            }
            output.writer = null;
            output.resistance = Strength.NONE;
            List<Constraint> plan = downstream(output);
            refresh(plan);
            retry(output);
            for (Constraint constraint : plan) {
                if (constraint.output != null) {
                    retry(constraint.output);
                }
            }
        }
    }

    /** Holds a variable at whatever value it is given. */
    private static final class Pin extends Constraint {
        Pin(Strength strength, Variable variable) {
            super(strength, variable);
        }

        @Override
        void execute() {
        }
    }

    private static final class Equal extends Constraint {
        Equal(Variable left, Variable right) {
            super(Strength.REQUIRED, left, right);
        }

        @Override
        void execute() {
            output.value = input().value;
        }
    }

    private static final class Linear extends Constraint {
        private final int scale;
        private final int offset;

        Linear(Variable source, Variable target, int scale, int offset) {
            super(Strength.REQUIRED, source, target);
            this.scale = scale;
            this.offset = offset;
        }

        @Override
        void execute() {
            int in = input().value;
            output.value = output == variables[1] ? in * scale + offset : (in - offset) / scale;
        }
    }

    private static void retry(Variable variable) {
        for (Constraint constraint : variable.constraints) {
            if (constraint.output == null) {
                constraint.satisfy();
            }
        }
    }

    /** The constraints to run, in order, once a variable has changed. */
    private static List<Constraint> downstream(Variable start) {
        List<Constraint> plan = new ArrayList<>();
        if (start.writer != null) {
            plan.add(start.writer);
        }
        ArrayDeque<Variable> pending = new ArrayDeque<>();
        pending.add(start);
        while (!pending.isEmpty()) {
            Variable variable = pending.poll();
            for (Constraint reader : variable.constraints) {
                if (reader.output != null && reader.output != variable && reader.output != start) {
                    plan.add(reader);
                    pending.add(reader.output);
                }
            }
        }
        return plan;
    }

    private static void refresh(List<Constraint> plan) {
        for (Constraint constraint : plan) {
            Variable input = constraint.input();
            boolean inputYields = input != null && constraint.strength.beats(input.resistance);
            constraint.output.resistance = inputYields ? input.resistance : constraint.strength;
            constraint.execute();
        }
    }

    private static long drag(Variable handle, Variable watched, int steps) {
        Constraint edit = new Pin(Strength.STRONG, handle).add();
        List<Constraint> plan = downstream(handle);
        long sum = 0;
        for (int step = 0; step < steps; step++) {
            handle.value = step * 7;
            for (Constraint constraint : plan) {
                constraint.execute();
            }
            sum += watched.value;
        }
        edit.remove();
        return sum;
    }

    private static long chain(int length) {
        Variable first = new Variable();
        Variable last = first;
        for (int i = 0; i < length; i++) {
            Variable next = new Variable();
            new Equal(next, last).add();
            last = next;
        }
        new Pin(Strength.NORMAL, last).add();
        return drag(first, last, 100);
    }

    private static long fan(int width) {
        Variable hub = new Variable();
        new Pin(Strength.WEAK, hub).add();
        Variable[] spokes = new Variable[width];
        for (int i = 0; i < width; i++) {
            spokes[i] = new Variable();
            new Linear(hub, spokes[i], i % 5 + 1, i).add();
        }
        return drag(hub, spokes[width - 1], 50) + drag(spokes[1], spokes[width / 2], 50);
    }

    public static void main(String[] args) {
        long chains = 0;
        long fans = 0;
        for (int round = 4 * Integer.parseInt(args[0]); round > 0; round--) {
            chains += chain(100);
            fans += fan(100);
        }
        System.out.println(chains + " " + fans);
    }
}
