"""-XX:+CompileAll, on classes with known faults and on code that nobody here wrote."""

import re
import unittest
import zipfile

from assembler import NATIVE, Class, Method
from harness import Case, installed, run
from support import RTVM, java_base, printing, program


def classes_of(archive):
    with zipfile.ZipFile(archive) as files:
        return {name.removeprefix("classes/").removesuffix(".class") for name in files.namelist()
                if name.endswith(".class") and "module-info" not in name}


class CompileAll(Case):
    def test_it_counts_and_runs_nothing(self):
        initializer = Method(f"{printing('initialised')}, return", "<clinit>")
        program(printing("ran"), initializer, Method(flags=NATIVE)).write(self.dir, "a/b/Main")
        (self.dir / "a/loop").symlink_to("..")
        result = self.succeed(RTVM, "-XX:+CompileAll", "-cp", f"{self.dir}:{self.dir}/")
        self.assertRegex(result.stdout, r"\A18 bytes of bytecode, [1-9]\d+ bytes of machine code\n"
                         r"1 classes, 2 methods, 0 failures\n\Z")

    def test_failures_are_counted_by_cause(self):
        bad = Method("pop, return")
        Class([bad, Method("return", "good"), Method("nop", "other")]).write(self.dir, "Bad")
        for name in "A", "B", "C":
            Class(parent="p/Absent").write(self.dir, name)
        (self.dir / "Short.class").write_bytes(Class().encode("Short")[:20])
        (self.dir / "bad.jar").write_bytes(b"text")
        result = run(RTVM, "-XX:+CompileAll", "-cp", f"{self.dir}:{self.dir}/*")
        self.assertEqual(result.returncode, 1)
        self.assertEqual(result.stdout.splitlines()[1:], [
            "5 classes, 3 methods, 7 failures",
            "       3 java.lang.NoClassDefFoundError: p/Absent",
            "       2 java.lang.VerifyError",
            "       1 java.lang.ClassFormatError",
            "       1 unreadable class path item"])
        self.assertIn("cannot compile void Bad.other(): java.lang.VerifyError", result.stderr)

    def test_a_mistyped_path_is_a_failure(self):
        result = run(RTVM, "-XX:+CompileAll", "-cp", self.dir / "typo.jar")
        self.assertEqual(result.returncode, 1)
        self.assertIn("there is no class in", result.stderr)

    def test_java_base_has_no_failure(self):
        jmod = java_base()
        result = self.succeed(RTVM, "-XX:+CompileAll", f"-Xbootclasspath:{jmod}", "-cp", jmod)
        self.assertRegex(result.stdout,
                         rf"\n{len(classes_of(jmod))} classes, \d{{5}} methods, 0 failures\n")

    def test_real_jars_fail_only_on_classes_that_are_absent(self):
        jmod = java_base()
        for name in "eclipse-ecj", "guava", "commons-lang3":
            with self.subTest(name):
                jar = installed(f"/usr/share/java/{name}.jar")
                result = run(RTVM, "-XX:+CompileAll", f"-Xbootclasspath:{jmod}", "-cp", jar)
                _, counts, *causes = result.stdout.splitlines()
                self.assertEqual(result.returncode, 1 if causes else 0)
                self.assertRegex(counts, rf"^{len(classes_of(jar))} classes, \d{{4,}} methods")
                present = classes_of(jar) | classes_of(jmod)
                for cause in causes:
                    absent = re.fullmatch(r" *\d+ java.lang.NoClassDefFoundError: (\S+)", cause)
                    self.assertTrue(absent and absent[1] not in present, cause)


if __name__ == "__main__":
    unittest.main()
