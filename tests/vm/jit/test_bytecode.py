"""Bytecode that javac does not write: random, huge, or from before subroutines were dropped."""

import os
import unittest

from comparison import COLLECT_ALWAYS, Comparison
from harness import BUILD, run

from assembler import Class, Method
from random_code import random_class

# RT_JIT_SEEDS=100 makes a longer search.
SEEDS = range(int(os.environ.get("RT_JIT_SEEDS", 4)))
METHODS_PER_SEED = 40

DRIVER = """
public class Driver {
    static long call(int method, int i) {
        long j = i * 0x9E3779B97F4A7C15L;
        double d = i %% 7 == 6 ? Double.NaN : (i - 9) / 4.0;
        switch (method) { %s default: return 0; }
    }

    public static void main(String[] args) {
        for (int method = 0; method < %d; method++) {
            long hash = 0;
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
                try {
                    hash = hash * 31 + call(method, i);
                } catch (RuntimeException e) {
                    hash += e.getMessage().hashCode();
                }
            }
            System.out.println(method + " " + hash);
        }
    }
}
"""


class Bytecode(Comparison):
    def write_driver(self, methods):
        cases = "\n".join(f"case {number}: return {method}(i, j, d);"
                          for number, method in enumerate(methods))
        self.compile_text("Driver", DRIVER % (cases, len(methods)))

    def assert_method_agrees(self, code, calls=3, **sizes):
        Class([Method(code, "m", "(IJD)J", **sizes)], version=49).write(self.dir, "Subject")
        self.write_driver(["Subject.m"])
        self.assert_agrees("Driver", calls)

    def test_random_methods(self):
        for seed in SEEDS:
            random_class(seed, METHODS_PER_SEED).write(self.dir, f"Random{seed}")
        self.write_driver([f"Random{seed}.m{number}"
                           for seed in SEEDS for number in range(METHODS_PER_SEED)])
        self.assert_agrees("Driver", 550, option_sets=[[]])  # Enough to be compiled again.
        self.assert_agrees("Driver", 2, option_sets=[[COLLECT_ALWAYS]])

    def test_thousands_of_variables_live_across_thousands_of_branches(self):
        variables = range(5, 1505)
        self.assert_method_agrees(",".join([
            *(f"iload_0, newarray 10, wide astore {index}" for index in variables),
            *(f"iload_0, ifeq L{n}, iinc 0 1, L{n}:" for n in range(2000)),
            *(f"wide aload {index}, arraylength, i2l, lload_1, ladd, lstore_1"
              for index in variables),
            "iload_0, i2l, lload_1, ladd, lreturn"]), locals=1505)

    def test_a_stack_thousands_deep(self):
        self.assert_method_agrees(",".join([
            "iload_0, iinc 0 3, iload_0, newarray 8," * 1500, "iconst_0",
            "swap, arraylength, iadd, ixor," * 1500, "i2l, lreturn"]), stack=3002)

    def test_code_past_a_limit_is_refused_by_name(self):
        overlapping = "S: " + "nop," * 60000 + "E: return, H: athrow," + "catch S E H," * 300
        deep = "iconst_0," * 20000 + "return"
        for code, cause in (overlapping, "handlers overlap"), (deep, "stack is too deep"):
            main = Method(code, "main", "([Ljava/lang/String;)V", stack=20000)
            Class([main], version=49).write(self.dir, "Subject")
            result = run(BUILD / "rtvm", "-cp", self.dir, "Subject")
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, f"Subject.main.* is too complex to compile: .*{cause}")

    def test_a_receiver_that_lacks_the_interface(self):
        self.assert_method_agrees("""
            S: ldc "text", invokeinterface *java/lang/Runnable.run:()V 1, lconst_0, E: lreturn,
            catch S E H java/lang/IncompatibleClassChangeError, H: pop, lconst_1, lreturn""",
                                  calls=600)

    def test_nested_subroutines_that_leave_a_variable_of_either_type(self):
        self.assert_method_agrees("""
            iload_0, ifeq other, iload_0, newarray 10, astore 5, jsr outer,
            aload 5, arraylength, i2l, lload_1, ladd, lreturn,
            other: bipush 77, istore 5, jsr outer, iload 5, i2l, lload_1, lsub, lreturn,
            outer: astore 6, jsr inner, jsr inner, ret 6,
            inner: astore 7, iconst_3, newarray 10, arraylength, i2l, lload_1, ladd, lstore_1,
            ret 7""", locals=8)

    def test_a_subroutine_that_changes_the_stack(self):
        self.assert_method_agrees("""
            iload_0, jsr widen, iconst_5, jsr_w keep, lreturn,
            widen: astore 5, i2l, lload_1, ladd, ret 5,
            keep: astore 5, i2l, lmul, ret 5""")

    def test_values_are_cut_to_the_type_that_holds_them(self):
        narrow = [Method("iload_0, ireturn", f"as{type_}", f"(I){type_}") for type_ in "ZBCS"]
        fold = "i2l, lload_1, ldc2_w 31L, lmul, ladd, lstore_1,"
        code = "ldc_w 2863311530, iload_0, iadd, istore_0," + "".join(
            f"iload_0, invokestatic This.as{type_}:(I){type_}, {fold}"
            f"iload_0, putstatic This.f:{type_}, getstatic This.f:{type_}, {fold}"
            for type_ in "ZBCS") + "".join(
            f"iconst_1, newarray {type_}, dup, iconst_0, iload_0, bastore, iconst_0, baload, {fold}"
            for type_ in (4, 8)) + "lload_1, lreturn"
        Class([Method(code, "m", "(IJD)J"), *narrow], [(8, "f", type_) for type_ in "ZBCS"],
              version=49).write(self.dir, "Subject")
        self.write_driver(["Subject.m"])
        self.assert_agrees("Driver", 600, option_sets=[[]])


if __name__ == "__main__":
    unittest.main()
