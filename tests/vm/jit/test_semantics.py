"""Java programs that go to the edges of what the compiler has to get right."""

import random
import resource
import unittest

from comparison import HERE, Comparison

SMALL = [0, 1, -1, 2, -2, 3, -3, 5, 7, -7, 10, 31, 32, 33, 63, 64, 127, 128, -128, 641, 65536]
INTS = [*SMALL, 1000000007, 2**30, 2**30 + 1, 2**31 - 1, -2**31 + 1, -2**31]
LONGS = [*INTS, 2**31, 2**32, 2**32 + 1, -2**32, 10**18, 2**62, 2**63 - 1, -2**63 + 1, -2**63]
REALS = ["0.0", "-0.0", "1.0", "-1.5", "0.1", "3.0", "2147483647.0", "2147483648.0",
         "-2147483649.0", "9.223372036854775807E18", "-1e19", "1e38", "1e-45", "0.0 / 0",
         "1.0 / 0", "-1.0 / 0", "Double.MAX_VALUE", "Double.MIN_VALUE"]
LITERALS = {"int": [f"({number})" for number in INTS],
            "long": [f"({number}L)" for number in LONGS],
            "float": [f"((float) ({real}))" for real in REALS],
            "double": [f"({real})" for real in REALS]}
COMPARISONS = [f"{negation}(X {operator} Y) ? 1 : 2" for negation in ("", "!")
               for operator in ("<", "<=", ">", ">=", "==", "!=")]
UNARY = ["-x", "Math.abs(x)", "Math.sqrt(x)",
         *(f"({type_}) x" for type_ in ("byte", "char", "short", *LITERALS))]

ARITHMETIC = """
public class Arithmetic {
    static long hash;
    static void see(long value) { hash = hash * 1000003 + value; }
    static void see(float value) { see(Float.floatToIntBits(value)); }
    static void see(double value) { see(Double.doubleToLongBits(value)); }
    %s
    public static void main(String[] args) { %s }
}
"""


def arithmetic_program():
    """Every operation on every pair of edge values, each as a variable and as a constant."""
    methods, calls = [], []
    for type_, literals in LITERALS.items():
        methods.append(f"static {type_}[] {type_}s = {{{', '.join(literals)}}};")
        bitwise = ["&", "|", "^", "<<", ">>", ">>>"] if type_ in ("int", "long") else []
        for form in [f"X {operator} Y" for operator in [*"+-*/%", *bitwise]] + COMPARISONS + UNARY:
            pairs = [("x", "y"), ("x", "x")]
            if "X" in form:
                pairs += [pair for each in literals for pair in (("x", each), (each, "y"))]
            body = "\n".join(f"try {{ see({form.replace('X', left).replace('Y', right)}); }}"
                             "catch (ArithmeticException e) { see(99); }" for left, right in pairs)
            name = f"m{len(methods)}"
            methods.append(f"static void {name}({type_} x, {type_} y) {{ {body} }}")
            calls.append(f"for ({type_} x : {type_}s) for ({type_} y : {type_}s) {name}(x, y);"
                         f'System.out.print("{type_} {form}: "); System.out.println(hash);'
                         "hash = 0;")
    return ARITHMETIC % ("\n".join(methods), "\n".join(calls))


# What may stand in each gap of LOOP, and the choices that make a loop which needs no check.
LOOP_PARTS = [
    ["", "n = a.length;", "n = a.length - 1;", "a = new int[n & 7];", "n = b.length;",
     "n &= 7; a = new int[n];", "a = new int[3];"],
    ["0", "1", "-1", "n", "n - 1", "a.length", "a.length - 1", "a.length - 2"],
    ["i < a.length", "i <= a.length", "i < a.length - 1", "i <= a.length - 1", "a.length > i",
     "i < n", "i <= n", "i >= 0", "i > 0", "i > -2", "i != n", "i < 3", "i <= 3",
     "i < a.length + 1", "i < n - 0x7fffffff"],
    ["i++", "i--", "i += 2", "i -= 2", "i += 0x7fffffff", "i -= 0x7fffffff"],
    ["", "a = b;", "i++;", "n++;", "if (i == 1) a = b;", "if (i == 1) i = n;",
     "try { s += a[n]; } catch (RuntimeException e) { s++; }"],
    ["i", "i + 1", "i - 1", "n", "i & 3", "i++", "--i", "2"],
    ["", "a = b;", "n--;", "i--;", "s += a[i];"],
]
SAFE_LOOPS = [["", "1", "i < a.length", "i++", "", "i", ""],
              ["", "a.length - 1", "i >= 0", "i--", "", "i", ""],
              ["n = a.length;", "0", "i < n", "i++", "", "i", ""],
              ["n &= 7; a = new int[n];", "0", "i < n", "i++", "", "i", ""],
              ["a = new int[3];", "0", "i < 3", "i++", "", "i", ""]]
LOOP = """static int m%d(int[] a, int[] b, int n) {
    int s = 0, turns = 0;
    %s for (int i = %s; %s; %s) { if (++turns > 12) break; %s s += a[%s] + 2; %s }
    return s;
}"""
LOOPS = """
public class Loops {
    %s
    static int call(int method, int[] a, int[] b, int n) {
        switch (method) { %s default: return 0; }
    }
    public static void main(String[] args) {
        for (int method = 0; method < %d; method++) {
            long hash = 0;
            for (int length : new int[] {0, 1, 4})
                for (int n : new int[] {-1, 0, 2, 5, Integer.MAX_VALUE, Integer.MIN_VALUE})
                    try {
                        hash = hash * 31 + call(method, new int[length], new int[2], n);
                    } catch (ArrayIndexOutOfBoundsException e) {
                        hash = hash * 31 + e.getMessage().hashCode();
                    }
            System.out.println(method + " " + hash);
        }
    }
}
"""


def loops_program(count):
    """Safe loops with two parts changed. A check that is wrongly removed fails to throw."""
    chance = random.Random(1)
    methods = []
    for number in range(count):
        parts = list(chance.choice(SAFE_LOOPS))
        for gap in chance.choices(range(len(parts)), k=2):
            parts[gap] = chance.choice(LOOP_PARTS[gap])
        methods.append(LOOP % (number, *parts))
    cases = [f"case {number}: return m{number}(a, b, n);" for number in range(count)]
    return LOOPS % ("\n".join(methods), "\n".join(cases), count)


class Semantics(Comparison):
    def assert_program_agrees(self, name):
        self.compile(HERE / f"{name}.java")
        self.assert_agrees(name)

    def test_arithmetic(self):
        self.compile_text("Arithmetic", arithmetic_program())
        self.assert_agrees("Arithmetic", option_sets=[[]])

    def test_bounds_of_random_loops(self):
        self.compile_text("Loops", loops_program(1500))
        self.assert_agrees("Loops", option_sets=[[]])

    def test_calls(self):
        self.assert_program_agrees("Calls")

    def test_checks(self):
        self.assert_program_agrees("Checks")

    def test_unwinding(self):
        self.assert_program_agrees("Unwinding")

    def test_null_messages(self):
        self.assert_program_agrees("NullMessages")

    def test_linking(self):
        self.compile(HERE / "Linking.java")
        (self.dir / "Linking$Absent.class").unlink()
        self.assert_agrees("Linking")

    def test_a_hot_method_is_compiled_again(self):
        self.compile(HERE / "Linking.java")
        lines = [line for line in self.rtvm("-XX:+PrintCompilation", "Linking").splitlines()
                 if "Linking.step(" in line]
        self.assertNotIn("recompiled", lines[0])
        self.assertIn("recompiled", lines[1])

    def test_code_finds_a_place_where_files_may_not_grow(self):
        self.compile(HERE / "Checks.java")
        limited = self.rtvm("Checks", preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertEqual(limited, self.rtvm("Checks"))


if __name__ == "__main__":
    unittest.main()
