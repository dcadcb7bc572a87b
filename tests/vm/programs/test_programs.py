"""Each program in java/ must print what it prints on `java`, and end with the same status."""

import unittest

from both_vms import CLASS_LIBRARY, COLLECT_ALWAYS, RTVM, Comparison
from harness import SOURCE

SOURCES = sorted((SOURCE / "tests/vm/programs/java").glob("*.java"))
PROGRAMS = [source.stem for source in SOURCES if "void main(" in source.read_text()]
STATUS = {"Exceptions": 1, "Exhaustion": 42}
ARGUMENTS = ["plain", "two words", "", "caf\u00e9"]
STDIN = "12 -1,234 3.5 rest\r\nsecond line\nword true\ncaf\u00e9\nno end".encode()


class Programs(Comparison):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.compile("-Xlint", "-Werror", *SOURCES)

    def check(self, *options, modes):
        self.assertTrue(PROGRAMS)
        for name in PROGRAMS:
            with self.subTest(name):
                self.assert_same(*options, name, *ARGUMENTS, modes=modes,
                                 status=STATUS.get(name, 0), stdin=STDIN)

    def test_as_on_java(self):
        self.check(modes=[[]])

    def test_with_a_collection_at_every_allocation(self):
        self.check("-Dsmall=true", modes=[[COLLECT_ALWAYS]])


class AbsentClasses(Comparison):
    BODIES = {
        "Uses": "new java.sql.Date(0);",
        "Asks": 'Class.forName("javax.swing.JFrame");',
        "Calls": '"text".describeConstable();',
        "Wraps": "try { new java.net.URL(null); } catch (Error e) { throw new Exception(e); }",
        "Extends extends java.awt.Point": "",
        "Own": 'Class.forName("my.Own");',
    }

    def test_only_a_part_of_the_jdk_leads_to_advice(self):
        source = self.classes / "All.java"
        source.write_text("".join(
            f"class {head} {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
            for head, body in self.BODIES.items()))
        self.compile(source)
        for head in self.BODIES:
            _, status, errors = self.launch([RTVM], head.split()[0])
            self.assertEqual((status, errors.count("rt-timing run --java")),
                             (1, head != "Own"), errors)


class Examples(Comparison):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.compile("-Xlint", "-Werror", "-cp", CLASS_LIBRARY,
                    *(SOURCE / "examples/java").glob("*.java"))

    def test_demo(self):
        self.assert_same("Demo")

    def test_zones(self):
        lines, status, errors = self.launch([RTVM], "Zones")
        self.assertEqual(status, 0, errors)
        self.assertRegex(lines[0], r"^three rounds.* \d+\.\d+ seconds")


if __name__ == "__main__":
    unittest.main()
