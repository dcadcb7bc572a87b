"""Writes a random Java program for a seed: `python3 generate.py 7 > Seed7.java`.

The program always ends, and prints only what the language defines, so every correct VM prints the
same. It aims at what a compiler gets wrong: many values alive across calls, allocations and
handlers; narrow types; constants at the edges; counted loops that just miss an array's bounds.
"""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace

INTEGRAL = ["int", "int", "long", "byte", "short", "char"]
NUMERIC = [*INTEGRAL, "float", "double"]
TYPES = list(dict.fromkeys(NUMERIC))
METHOD_COUNT = 8
ARRAY_LENGTH = 8

EDGES = {
    "int": ["0", "1", "-1", "2", "3", "7", "8", "31", "32", "255", "-128", "65536",
            "Integer.MAX_VALUE", "Integer.MIN_VALUE"],
    "long": ["0L", "1L", "-1L", "10L", "63L", "64L", "0x80000000L", "0xffffffffL", "1L << 40",
             "Long.MAX_VALUE", "Long.MIN_VALUE"],
    "double": ["0.0", "-0.0", "1.0", "0.1", "-2.5", "3e9", "1e19", "Double.NaN",
               "Double.MIN_VALUE", "Double.POSITIVE_INFINITY"],
}

PRELUDE = """
    static long digest;
    static int fuel;
    static Node shared = new Node(1, null);

    interface Scorer { long score(int x, double y); }

    static class Node implements Scorer {
        %(fields)s
        Node next;
        Node(int seed, Node next) { intField = seed; longField = ~seed; this.next = next; }
        Node step() { return next == null ? this : next; }
        public long score(int x, double y) { return intField * 31L + x + (long) y; }
    }

    static final class Leaf extends Node {
        Leaf(int seed) { super(seed, null); doubleField = seed / 3.0; }
        Node step() { return new Node(intField++, this); }
        public long score(int x, double y) { return longField / x; }
    }

    static void mix(long value) { digest = digest * 1000003 + value; }
    static void mix(double value) { mix(Double.doubleToLongBits(value)); }
    static void mix(Node node) { if (node != null) { %(mix_fields)s } }
    static void caught(RuntimeException e) { mix(e.getClass().getName().hashCode()); }
"""


@dataclass(frozen=True)
class Scope:
    """What the code being written can see."""

    method: int  # It may call only the methods before this one.
    result: str
    variables: dict[str, str]  # Assignable locals, by name, with their types.
    counters: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0
        self.signatures = [(self.pick(*NUMERIC), self.some_types(0, 9))
                           for _ in range(METHOD_COUNT)]

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def one_of(self, *writers: Callable[[], str]) -> str:
        return self.random.choice(writers)()

    def some_types(self, fewest: int, most: int) -> list[str]:
        return [self.pick(*NUMERIC) for _ in range(self.random.randint(fewest, most))]

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def constant(self, kind: str) -> str:
        edges = EDGES.get(kind, EDGES["double" if kind == "float" else "int"])
        return f"({kind}) ({self.pick(*edges, *[str(self.random.randint(-999, 999))] * 8)})"

    def index(self, scope: Scope, depth: int) -> str:
        if scope.counters and self.random.random() < 0.7:
            return self.pick(*scope.counters) + self.pick(*[""] * 6, " + 1", " - 1")
        return f"{self.value('int', scope, depth - 1)} & {ARRAY_LENGTH - 1}"

    def place(self, kind: str, scope: Scope, depth: int) -> str:
        """Something that can be assigned to."""
        local = [name for name, declared in scope.variables.items() if declared == kind]
        if local and self.random.random() < 0.65:
            return self.pick(*local)
        if depth <= 0:
            return f"{kind}Static"
        array = self.pick(f"{kind}Array", "ints") if kind == "int" else f"{kind}Array"
        return self.one_of(lambda: f"{self.node(scope, depth - 1)}.{kind}Field",
                           lambda: f"{array}[{self.index(scope, depth)}]")

    def node(self, scope: Scope, depth: int) -> str:
        if depth <= 0:
            return self.pick("left", "right", "shared")
        return self.one_of(
            lambda: self.node(scope, 0),
            lambda: f"{self.node(scope, depth - 1)}{self.pick(*['.step()'] * 5, '.next')}",
            lambda: f"new Leaf({self.value('int', scope, depth - 1)})",
            lambda: f"new Node({self.value('int', scope, 0)}, {self.node(scope, depth - 1)})",
            lambda: f"({self.condition(scope, depth - 1)} ? left : {self.node(scope, 0)})")

    def condition(self, scope: Scope, depth: int) -> str:
        kind = self.pick(*NUMERIC)
        # The variable keeps javac from folding the condition, and so from finding dead code.
        comparison = (f"{self.place(kind, scope, depth - 1)} "
                      f"{self.pick('<', '<=', '==', '!=', '>', '>=')} "
                      f"{self.value(kind, scope, depth - 1)}")
        if depth <= 0:
            return comparison
        return self.one_of(
            lambda: comparison,
            lambda: f"!({comparison})",
            lambda: f"({comparison} {self.pick('&&', '||', '^')} "
                    f"({self.condition(scope, depth - 1)}))",
            lambda: f"{self.node(scope, depth - 1)} {self.pick('instanceof Leaf', '== right')}")

    def operator(self, kind: str) -> str:
        bitwise = ["&", "|", "^", "<<", ">>", ">>>"] if kind in INTEGRAL else []
        return self.pick("+", "+", "-", "-", "*", "*", "/", "%", *bitwise)

    def operation(self, kind: str, scope: Scope, depth: int) -> tuple[str, str]:
        """An operator and its right operand. Most divisors are kept from being zero."""
        operator = self.operator(kind)
        operand = self.value(kind, scope, depth)
        if operator in "/%" and kind in INTEGRAL and self.random.random() < 0.9:
            operand = f"({operand} | {self.pick('1', '2', '8')})"
        return operator, operand

    def call(self, scope: Scope, depth: int) -> str:
        if scope.method == 0 or self.random.random() < 0.3:
            receiver = self.pick(self.node(scope, 0), "scorer")
            return (f"{receiver}.score({self.value('int', scope, depth)}, "
                    f"{self.value('double', scope, depth)})")
        callee = self.random.randrange(scope.method)
        arguments = [self.value(kind, scope, depth) for kind in self.signatures[callee][1]]
        return f"method{callee}({', '.join([self.node(scope, 0), *arguments])})"

    def value(self, kind: str, scope: Scope, depth: int) -> str:
        """An expression of exactly this type."""
        if depth <= 0:
            if self.random.random() < 0.3:
                return self.constant(kind)
            return f"({kind}) {self.pick(self.place(kind, scope, 0), *scope.counters[-1:])}"

        def inner() -> str:
            return self.value(kind, scope, depth - 1)

        def binary() -> str:
            return " ".join([inner(), *self.operation(kind, scope, depth - 1)])

        text = self.one_of(
            binary, binary, binary, binary,
            lambda: self.place(kind, scope, depth),
            lambda: self.value(self.pick(*NUMERIC), scope, depth - 1),
            lambda: f"{self.pick('-', '~' if kind in INTEGRAL else '+')}({inner()})",
            lambda: f"{self.condition(scope, depth - 1)} ? {inner()} : {inner()}",
            lambda: f"Math.{self.pick('min', 'max')}({inner()}, Math.abs({inner()}))",
            lambda: self.assignment(kind, scope, depth - 1),
            lambda: self.call(scope, depth - 2))
        return f"({kind}) ({text})"

    def assignment(self, kind: str, scope: Scope, depth: int) -> str:
        place = self.place(kind, scope, depth)
        return self.one_of(
            lambda: f"{place} = {self.value(kind, scope, depth)}",
            lambda: f"{place} {'= '.join(self.operation(kind, scope, depth))}",
            lambda: self.pick(f"{place}++", f"--{place}"))

    def loop(self, scope: Scope, depth: int) -> str:
        counter, label = self.fresh("i"), self.fresh("loop")
        bound = self.pick("ints.length", "ints.length", "intArray.length", "3", "ints.length - 1")
        header = self.pick(
            *[f"{counter} = 0; {counter} < {bound}; {counter}++"] * 3,
            f"{counter} = {bound} - 1; {counter} >= 0; {counter}--",
            f"{counter} = {self.pick('0', '1', '-1')}; {counter} <= {bound}; {counter} += 2")
        inside = replace(scope, counters=[*scope.counters, counter], labels=[*scope.labels, label])
        return f"{label}: for (int {header}) {self.block(inside, depth - 1)}"

    def switch(self, scope: Scope, depth: int) -> str:
        spread = self.random.choice([1, 1000])
        labels = [f"case {key * spread}" for key in self.random.sample(range(-3, 5), 3)]
        arms = [f"{label}: {self.block(scope, depth - 2)} {self.pick('break;', 'break;', '')}"
                for label in self.random.sample([*labels, "default"], 4)]
        return f"switch ({self.value('int', scope, 1)} % 5 * {spread}) {{ {' '.join(arms)} }}"

    def guarded(self, scope: Scope, depth: int) -> str:
        name = self.fresh("e")
        kind = self.pick(*["RuntimeException"] * 3, "ArithmeticException")
        handler = f"catch ({kind} {name}) {{ caught({name}); {self.statement(scope, 0)} }}"
        cleanup = f"finally {{ {self.statement(scope, 0)} }}"
        return (f"try {self.block(scope, depth - 1)} "
                f"{self.pick(handler, handler, cleanup, handler + cleanup)}")

    def leave(self, scope: Scope) -> str:
        jumps = [f"{jump} {label};" for label in scope.labels for jump in ("break", "continue")]
        way = self.pick(*jumps * 3, f"return {self.value(scope.result, scope, 1)};",
                        "throw new IllegalStateException();")
        return f"if ((digest & 6) == 0 && ({self.condition(scope, 1)})) {way}"

    def simple_statement(self, scope: Scope) -> str:
        def assign() -> str:
            return f"{self.assignment(self.pick(*NUMERIC), scope, self.random.randint(0, 3))};"

        return self.one_of(
            assign, assign, assign, assign, assign,
            lambda: f"mix({self.value(self.pick(*NUMERIC), scope, 3)});",
            lambda: f"{self.pick('left', 'right')} = {self.node(scope, 2)};",
            lambda: f"ints = {self.pick('intArray', 'ints.clone()', 'new int[5]', 'new int[9]')};",
            lambda: f"mix((\"\" + {self.value(self.pick(*INTEGRAL), scope, 1)} + "
                    f"{self.value(self.pick(*INTEGRAL), scope, 1)}).hashCode());",
            lambda: self.leave(scope))

    def statement(self, scope: Scope, depth: int) -> str:
        if depth <= 0 or self.random.random() < 0.4:
            return self.simple_statement(scope)
        return self.one_of(
            lambda: self.loop(scope, depth),
            lambda: self.loop(scope, depth),
            lambda: self.switch(scope, depth),
            lambda: self.guarded(scope, depth),
            lambda: f"synchronized ({self.node(scope, 0)}) {self.block(scope, depth - 1)}",
            lambda: f"if ({self.condition(scope, 2)}) {self.block(scope, depth - 1)} "
                    f"else {self.block(scope, depth - 2)}")

    def block(self, scope: Scope, depth: int) -> str:
        """A block with locals of its own, so that later blocks use their slots for other types."""
        declared = {self.fresh("v"): kind for kind in self.some_types(0, 2)}
        lines = [f"{kind} {name} = {self.value(kind, scope, 1)};"
                 for name, kind in declared.items()]
        inside = replace(scope, variables={**scope.variables, **declared})
        lines += [self.statement(inside, depth) for _ in range(self.random.randint(1, 3))]
        lines += [f"mix({name});" for name in declared]
        return "{\n" + "\n".join(lines) + "\n}"

    def method(self, number: int) -> str:
        """Each part has its own handler, so that one exception does not hide all the rest."""
        result, kinds = self.signatures[number]
        parameters = {self.fresh("p"): kind for kind in kinds}
        declared = {self.fresh("v"): kind for kind in self.some_types(2, 14)}
        scope = Scope(number, result, {**parameters, **declared})
        header = ", ".join(["Node left", *(f"{kind} {name}" for name, kind in parameters.items())])
        return "\n".join([
            f"static {result} method{number}({header}) {{",
            f"if (--fuel < 0) return {self.constant(result)};",
            "Node right = new Leaf(fuel); int[] ints = intArray; long captured = digest;",
            f"Scorer scorer = {self.pick('right', '(x, y) -> captured * x ^ (long) y')};",
            *(f"{kind} {name} = {self.constant(kind)};" for name, kind in declared.items()),
            *(f"try {self.block(scope, 3)} catch (RuntimeException e) {{ caught(e); }}"
              for _ in range(3)),
            *(f"mix({name});" for name in [*scope.variables, "left", "right"]),
            f"return {self.value(result, scope, 2)};",
            "}"])

    def report(self, name: str, number: int) -> str:
        """Calls a method, and prints a digest of all that it may have changed."""
        arguments = ", ".join(["shared", *map(self.constant, self.signatures[number][1])])
        state = " ".join(f"mix({kind}Static); for ({kind} x : {kind}Array) mix(x);"
                         for kind in TYPES)
        return (f"fuel = 30;\ntry {{ mix(method{number}({arguments})); }} "
                f"catch (RuntimeException e) {{ caught(e); }}\n{state}\n"
                f"System.out.println(\"{name}.method{number} \" + digest);")

    def program(self, name: str) -> str:
        statics = [f"static {kind} {kind}Static = {self.constant(kind)};\n"
                   f"static {kind}[] {kind}Array = "
                   f"{{{', '.join(self.constant(kind) for _ in range(ARRAY_LENGTH))}}};"
                   for kind in TYPES]
        prelude = PRELUDE % {
            "fields": " ".join(f"{kind} {kind}Field;" for kind in TYPES),
            "mix_fields": " ".join(f"mix(node.{kind}Field);" for kind in TYPES)}
        return "\n".join([
            f"public class {name} {{", prelude, *statics,
            *map(self.method, range(METHOD_COUNT)),
            "public static void main(String[] args) {",
            *(self.report(name, number) for number in range(METHOD_COUNT)),
            "}", "}", ""])


def generate(seed: int) -> str:
    """The source of the class Seed<seed>."""
    return Generator(seed).program(f"Seed{seed}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit("usage: generate.py SEED")
    sys.stdout.write(generate(int(sys.argv[1])))
