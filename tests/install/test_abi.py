"""The library against its recorded interface, and the check itself against each kind of change."""

import sys
import unittest

from harness import BUILD, SOURCE, Case, run, tool

HEADER = SOURCE / "src/vmcore/rt-timing.h"
LIBRARY = BUILD / ".libs/librt-timing.so"

# Text of the header, what it becomes, and a part of the complaint.
BREAKING = [
    ("rt_timing_reset(void)", "rt_timing_clear(void)", "function rt_timing_reset"),
    ("rt_timing_stop(int index)", "rt_timing_stop(long index)", "function rt_timing_stop:"),
    ("(*rt_timing_clock)(int64_t *", "(*rt_timing_clock)(int32_t *", "typedef rt_timing_clock"),
    ("RT_TIMING_NOT_SENT = 8", "RT_TIMING_NOT_SENT = 16", "constant RT_TIMING_NOT_SENT"),
    ("RT_TIMING_UNKNOWN (-1)", "RT_TIMING_UNKNOWN (-2)", "constant RT_TIMING_UNKNOWN"),
    ("user_ns, system_ns", "system_ns, user_ns", "field rt_timing_totals.user_ns"),
    ("} rt_timing_def;", "long more; } rt_timing_def;", "size rt_timing_def"),
    ("#define RT_TIMING_NEXT(index) ((void)0)", "", "macro RT_TIMING_NEXT, probes off"),
]


class Interface(Case):
    def check(self, old="", new="", library=LIBRARY):
        text = HEADER.read_text()
        self.assertIn(old, text)
        header = self.dir / HEADER.name
        header.write_text(text.replace(old, new))
        return run(sys.executable, SOURCE / "packaging/abi.py", header, library,
                   SOURCE / "packaging/abi.txt")

    def test_nothing_was_removed_or_changed(self):
        result = self.check()
        print(result.stdout, end="")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_each_kind_of_change_is_caught(self):
        for old, new, complaint in BREAKING:
            result = self.check(old, new)
            self.assertEqual(result.returncode, 1, new)
            self.assertIn(f"removed or changed: {complaint}", result.stderr)

    def test_a_struct_that_the_library_owns_may_grow(self):
        result = self.check("} rt_timing_totals;", "long more; } rt_timing_totals;")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_lost_or_a_stray_export_is_caught(self):
        library = self.dir / "other.so"
        self.succeed(tool("cc"), "-shared", "-xc", "-", "-o", library, input="int rtt_stray;")
        complaints = self.check(library=library).stderr
        self.assertIn("removed or changed: symbol rt_timing_push@@RT_TIMING_0.1", complaints)
        self.assertIn("exported but not in the header: rtt_stray", complaints)

    def test_the_static_library_claims_no_name_outside_its_prefixes(self):
        names = self.succeed(tool("nm"), "-gj", "--defined-only",
                             LIBRARY.with_suffix(".a")).stdout.split()
        self.assertIn("rt_timing_push", names)
        self.assertEqual([name for name in names if not name.startswith(("rt_timing_", "rtt_"))],
                         [])


if __name__ == "__main__":
    unittest.main()
