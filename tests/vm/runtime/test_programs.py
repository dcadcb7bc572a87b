"""Threads, the heap, class loaders and call sites behave as they do on `java`."""

import unittest

from vmtest import PROGRAMS, VmCase, javac


class Programs(VmCase):
    def check(self, name, *arguments, options=()):
        javac(self.dir, PROGRAMS / f"{name}.java")
        expected = self.java(*options, name, *arguments)
        self.assertEqual(expected.returncode, 0, expected.stderr)
        for stress in ("-XX:-CollectAtEveryAllocation", "-XX:+CollectAtEveryAllocation"):
            with self.subTest(stress):
                result = self.rtvm(stress, *options, name, *arguments)
                self.assertEqual((result.stdout, result.stderr, result.returncode),
                                 (expected.stdout, "", 0))

    def test_monitors(self):
        self.check("Monitors", 2000, options=["-Xmx4m"])

    def test_exhaustion(self):
        self.check("Exhaustion", options=["-Xmx4m"])

    def test_a_full_heap_leaves_room_for_finalizers_and_handlers(self):
        javac(self.dir, PROGRAMS / "Pressure.java")
        result = self.rtvm("-Xmx4m", "Pressure")
        self.assertRegex(result.stdout, r"^0 failures, caught in Pressure.fill\(Pressure.java:")
        self.assert_fails(result, 'Exception in thread "main" java.lang.OutOfMemoryError: '
                                  "Java heap space\n\tat Pressure.fill(")

    def test_loaders(self):
        self.check("Loaders")

    def test_call_sites(self):
        self.check("CallSites")


if __name__ == "__main__":
    unittest.main()
