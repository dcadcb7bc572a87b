"""The format checks and the verifier, with `java` as the oracle."""

import random
import re
import unittest
from dataclasses import replace

from assembler import OPCODES, PUBLIC, Class, Method, table, u2
from cases import CASES, OK, SUPPORT, VERIFY
from harness import Case, run, tool
from support import HERE, RTVM, compile_java, printing, program


class Verdicts(Case):
    def verdicts(self, classes):
        """What `java` and what rtvm say of each class, as a pair of error and message."""
        for name, class_ in {**SUPPORT, **classes}.items():
            class_.write(self.dir, name)
        compile_java(self.dir, HERE / "Verdicts.java")
        answers = []
        for vm in tool("java"), RTVM:
            output = self.succeed(vm, "-cp", self.dir, "Verdicts", *classes).stdout
            lines = [line.split(" ", 2) for line in output.splitlines()]
            self.assertEqual([line[0] for line in lines], list(classes))
            answers.append({name: (error, message) for name, error, message in lines})
        return answers

    def assert_compiles(self, names):
        for path in self.dir.glob("*.class"):
            if path.stem not in names and path.stem not in SUPPORT:
                path.unlink()
        self.succeed(RTVM, "-XX:+CompileAll", "-cp", self.dir)

    def test_each_case_gets_its_error_and_a_message_that_names_the_cause(self):
        java, ours = self.verdicts({name: case[0] for name, case in CASES.items()})
        for name, (_, error, words) in CASES.items():
            with self.subTest(name):
                self.assertEqual(java[name][0], error, "the oracle disagrees with the case")
                self.assertEqual(ours[name][0], error, ours[name][1])
                self.assertIn(words, ours[name][1])
        self.assert_compiles({name for name, case in CASES.items() if case[1] == OK})

    def test_mutated_code_passes_exactly_when_it_passes_in_java(self):
        generator = random.Random(1)
        classes = {f"Mutant{number}": mutant(generator) for number in range(3000)}
        java, ours = self.verdicts(classes)
        passed = {name for name in classes if java[name][0] == OK}
        self.assertGreater(len(passed), 100)
        self.assertEqual([(classes[name], java[name], ours[name]) for name in classes
                          if (ours[name][0] == OK) != (name in passed)], [])
        self.assert_compiles(passed)


# In old class files, `java` has rules of its own for subroutines, uninitialised objects and
# unreachable invokespecial, so inference is compared on the other code.
SEEDS = [class_ for class_, error, _ in CASES.values()
         if error in (OK, VERIFY) and class_.methods and class_.methods[0].code
         and not any(word in class_.methods[0].code for word in ("bytes", "jsr", "ret "))
         and (class_.version > 50 or not re.search("<init>|invokespecial", repr(class_.methods)))]
SIMPLE = [name for name, (_, length) in OPCODES.items() if length == 1]


def mutant(generator):
    seed = generator.choice(SEEDS)
    method = seed.methods[0]
    statements = method.code.split(",")
    for _ in range(generator.randint(1, 2)):
        at = generator.randrange(len(statements))
        new = generator.choice([generator.choice(SIMPLE), generator.choice(statements), "nop"])
        if not any(word in new + statements[at] for word in (": ", "frame")):
            statements[at:at + generator.randint(0, 1)] = [new]
    return replace(seed, methods=[replace(method, code=",".join(statements))])


class Launch(Case):
    BAD = Method("iconst_0, fconst_0, iadd, pop, return", "unused")

    def test_a_class_with_a_bad_method_runs_none_of_its_code(self):
        initializer = Method(f"{printing('initialised')}, return", "<clinit>")
        program(printing("ran"), initializer, self.BAD).write(self.dir, "Main")
        result = run(RTVM, "-cp", self.dir, "Main")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("java.lang.VerifyError: Bad type on operand stack: expected int, found float,"
                      " at offset 2 (iadd) of 'void Main.unused()'", result.stderr)

    def test_a_bad_supertype_stops_the_class_too(self):
        Class([self.BAD]).write(self.dir, "Parent")
        Class([replace(self.BAD, flags=PUBLIC)], flags=0x601).write(self.dir, "Role")
        for supertype in dict(parent="Parent"), dict(interfaces=["Role"]):
            replace(program(printing("ran")), **supertype).write(self.dir, "Main")
            for vm in tool("java"), RTVM:
                result = run(vm, "-cp", self.dir, "Main")
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn("VerifyError", result.stderr)

    def test_a_second_use_gets_the_error_again(self):
        Class([self.BAD]).write(self.dir, "Bad")
        compile_java(self.dir, HERE / "Verdicts.java")
        lines = self.succeed(RTVM, "-cp", self.dir, "Verdicts", "Bad", "Bad").stdout.splitlines()
        self.assertEqual([line.split()[1] for line in lines], [VERIFY, VERIFY])

    def test_verification_can_be_turned_off(self):
        program(printing("ran"), self.BAD, Method("return", "a.b")).write(self.dir, "Main")
        self.assertEqual(self.succeed(RTVM, "-Xverify:none", "-cp", self.dir, "Main").stdout,
                         "ran\n")

    def test_a_method_that_needs_gigabytes_of_frames_is_refused(self):
        jumps = "iconst_0, wide istore 65000," + "".join(f"goto {3 * n + 8}," for n in range(9000))
        frames = table([b"\377" + u2(0, 65000) + bytes(65000) + u2(0)]
                       + [b"\372\0\0", b"\374\0\0\0"] * 9000)
        for version, method in [(49, Method(jumps + "return", locals=65535)),
                                (61, Method("nop," * 20000 + "return", locals=65535,
                                            stack_map=frames))]:
            Class([method], version=version).write(self.dir, "Huge")
            self.assertIn("VerifyError: The method is too complex",
                          run(RTVM, "-XX:+CompileAll", "-cp", self.dir).stderr)


if __name__ == "__main__":
    unittest.main()
