"""The command line, and what the launcher says when it cannot run a program."""

import shutil
import tempfile
import unittest
import zipfile
from pathlib import Path

from vmtest import VmCase, compile_text

SOURCE = """
public class Echo {
    public static void main(String[] args) {
        boolean asserts = false;
        assert asserts = true;
        System.out.println(String.join("|", args) + "," + System.getProperty("key") + asserts);
    }
}
class NoMain {}
class NotStatic { public void main(String[] args) {} }
class NotVoid { public static int main(String[] args) { return 0; } }
class Inherits extends Echo {}
class Gone {}
class Orphan extends Gone { public static void main(String[] args) {} }
class BadStart {
    static int value = 1 / Integer.parseInt("0");
    public static void main(String[] args) {}
}
class Throws {
    public static void main(String[] args) { throw new IllegalStateException("why", new Error()); }
}
class Depth {
    static int depth;
    static void down() { depth++; down(); }
    public static void main(String[] args) {
        try { down(); } catch (StackOverflowError e) { System.out.println(depth); }
        System.out.println(Runtime.getRuntime().maxMemory());
        System.out.println(Runtime.getRuntime().totalMemory());
    }
}
"""


class Launcher(VmCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.classes = Path(scratch.name)
        compile_text(cls.classes, "Echo", SOURCE)
        (cls.classes / "Gone.class").unlink()

    def setUp(self):
        super().setUp()
        shutil.copytree(self.classes, self.dir, dirs_exist_ok=True)
        self.echo = (self.dir / "Echo.class").read_bytes()

    def assert_as_java(self, *words, **options):
        with self.subTest(words):
            ours, theirs = self.rtvm(*words, **options), self.java(*words, **options)
            self.assertEqual((ours.returncode, ours.stdout, ours.stderr),
                             (theirs.returncode, theirs.stdout, theirs.stderr))

    def test_bad_options(self):
        for option in ("-bogus", "-XX:+Bogus", "-XX:Bogus=1", "-Xmx", "-Xmx1q", "-Xmx-1", "-Xmx1mm",
                       "-Xmx99999999999999999999", "-Xms1x", "-Xss1x"):
            self.assert_as_java(option, "Echo")
        self.assert_as_java("-cp")

    def test_impossible_sizes(self):
        self.assert_fails(self.rtvm("-Xmx1k", "Echo"), "Too small maximum heap")
        self.assert_fails(self.rtvm("-Xms32m", "-Xmx16m", "Echo"), "Initial heap size set to a")
        self.assert_fails(self.rtvm("-Xmx999999g", "Echo"), "Could not reserve enough space")
        self.assert_fails(self.rtvm("-Xss1k", "Echo"), "stack size specified is too small")

    def test_sizes_take_effect(self):
        def figures(*options):
            return [int(line) for line in self.rtvm(*options, "Depth").stdout.split()]
        shallow, most, first = figures("-Xss256k", "-Xmx24M", "-Xms12288k")
        self.assertEqual((most, first), (24 << 20, 12 << 20))
        self.assertGreater(figures("-Xss16m")[0], 8 * shallow)

    def test_arguments_properties_and_assertions(self):
        self.assert_as_java("-Dkey=a=b", "Echo", "-Dkey=no", "", "two words")
        self.assert_as_java("-Dkey=first", "-Dkey", "-ea", "Inherits")
        for options in (["-ea:Echo"], ["-ea:Other"], ["-da:Echo", "-ea"], ["-ea:..."],
                        ["-ea", "-da"]):
            self.assert_as_java(*options, "Echo")

    def test_class_path(self):
        (self.dir / "Echo.class").unlink()
        (self.dir / "lib").mkdir()
        with zipfile.ZipFile(self.dir / "lib/app.jar", "w", zipfile.ZIP_DEFLATED) as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Echo\r\n")
            jar.writestr("Echo.class", self.echo)
        self.assert_as_java("-jar", "lib/app.jar", "one")
        self.assert_as_java("-jar", "absent.jar")
        self.assert_as_java("-classpath", "absent:lib/*", "Echo")
        self.assert_as_java("Echo", env={"CLASSPATH": "lib/app.jar"})
        self.assert_as_java("-cp", ".", "Echo", env={"CLASSPATH": "lib/app.jar"})

    def test_classes_that_cannot_run(self):
        for name in ("Absent", "a.b.Absent", "Echo.class", "NotStatic", "Orphan", "BadStart",
                     "Throws"):
            self.assert_as_java(name)
        self.assert_fails(self.rtvm("NoMain"), "Error: Main method not found in class NoMain")
        self.assert_fails(self.rtvm("NotVoid"), "must return a value of type void in class NotVoid")
        (self.dir / "Renamed.class").write_bytes(self.echo)
        self.assert_fails(self.rtvm("Renamed"), "NoClassDefFoundError: Echo (wrong name: Renamed)")

    def test_malformed_class_files(self):
        good = self.echo
        for bad in (b"", good[:3], good[:9], good[:len(good) // 2], good[:-1], b"JUNK" + good[4:],
                    good[:10] + b"\x63" + good[11:], good[:6] + b"\0\xc8" + good[8:]):
            (self.dir / "Echo.class").write_bytes(bad)
            self.assert_as_java("Echo")
        (self.dir / "Echo.class").write_bytes(good + b"\0")
        self.assert_fails(self.rtvm("Echo"), "ClassFormatError: Extra bytes at the end")

    def test_bad_code_is_refused_before_it_runs(self):
        iconst_0_istore_1 = b"\x03\x3c"
        self.assertEqual(self.echo.count(iconst_0_istore_1), 1)
        (self.dir / "Echo.class").write_bytes(self.echo.replace(iconst_0_istore_1, b"\x01\x3c"))
        self.assert_fails(self.rtvm("Echo"), "Error: Unable to initialize main class Echo\n"
                                             "Caused by: java.lang.VerifyError")

    def test_a_missing_class_library_is_named(self):
        self.assert_fails(self.rtvm("-Xbootclasspath:absent", "Echo"),
                          "Error occurred during initialization of VM\n"
                          "java.lang.NoClassDefFoundError: java/lang/")

    def test_help_and_version(self):
        self.assertIn("Usage: rtvm", self.rtvm("--help").stdout)
        self.assertEqual(self.rtvm("-help").returncode, 0)
        self.assertIn("rtvm version", self.rtvm("-version").stderr)
        self.assert_fails(self.rtvm(), "Usage: rtvm")
        self.assert_fails(self.rtvm("-jar"), "Error: -jar requires jar file specification")


if __name__ == "__main__":
    unittest.main()
