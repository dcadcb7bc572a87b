"""The check of the layout that scripts/lint runs, against each kind of breach."""

import sys
import unittest

from harness import SOURCE, Case, run

HEADERS = ["rt-timing.h", "start.h", "output/file.h",
           *(f"{folder}/own.h" for folder in
             "platform base clock probe snapshot collect report output backend".split())]

# A file under src/, its text, and a part of the complaint.
BREACHES = [
    ("vmcore/platform/a.c", '#include "base/own.h"', "base/own.h"),
    ("vmcore/platform/a.c", '#include "rt-timing.h"', "rt-timing.h"),
    ("vmcore/base/a.h", '#include "clock/own.h"', "clock/own.h"),
    ("vmcore/clock/a.c", '#include "probe/own.h"', "probe/own.h"),
    ("vmcore/probe/a.c", '#include "snapshot/own.h"', "snapshot/own.h"),
    ("vmcore/snapshot/a.c", '#include "../probe/own.h"', "probe/own.h"),
    ("vmcore/collect/a.c", "  #  include <report/own.h>", "report/own.h"),
    ("vmcore/report/a.c", '#include "collect/own.h" /* why */', "collect/own.h"),
    ("vmcore/output/a.c", '#include "start.h"', "start.h"),
    ("vmcore/backend/a.c", '#include "output/own.h"', "output/own.h"),
    ("vmcore/extra/a.c", "", "no folder extra/"),
    ("vmcore/rt-timing.h", '#include "base/own.h"', "base/own.h"),
    ("vmcore/rt-timing.h", "#include <sys/types.h>", "ISO C"),
    ("vmcore/start.c", "#include <pthread.h>", "ISO C"),
    ("vmcore/base/a.c", '#include "unistd.h"', "ISO C"),
    ("vmcore/base/a.c", "#include HEADER", "ISO C"),
    ("vmcore/backend/itt.c", "#include <dlfcn.h>", "ISO C"),
    ("vmcore/backend/itt.c", "#include <sys/sdt.h>", "ISO C"),
    ("vmcore/probe/a.c", '__asm__ volatile("nop");', "assembly"),
    ("vmcore/clock/a.c", "return __builtin_ia32_rdtsc();", "assembly"),
    ("vmcore/probe/a.S", "nop", "assembly"),
    ("vmcore/rt-timing.h", '#define FENCE asm("")', "assembly"),
    ("vmcore/rt-timing.h", "#if defined(__GNUC__) && \\\n defined(__x86_64__)", "__x86_64__"),
    ("vmcore/output/a.c", "#ifdef __APPLE__", "__APPLE__"),
    ("vmcore/output/a.c", "#elif RTT_LINUX", "RTT_LINUX"),
    ("tools/a.c", '#include "probe/own.h"', "probe/own.h"),
    ("tools/run/a.c", '#include "output/own.h"', "output/own.h"),
    ("tools/a.c", '#include "platform/own.h"', "platform/own.h"),
    ("vm/gc/a.c", '#include "base/own.h"', "base/own.h"),
    ("adapters/openmp/a.c", '#include "../../vmcore/snapshot/own.h"', "snapshot/own.h"),
]

ALLOWED = [
    ("vmcore/platform/a.c", '#include <unistd.h>\n#ifdef __linux__\n__asm__("nop");'),
    ("vmcore/collect/a.c", '#include "probe/own.h"\n#include "own.h"\n#include <stdatomic.h>'),
    ("vmcore/start.c", '#include "output/own.h"\n#include "start.h"\n#include "rt-timing.h"'),
    ("vmcore/backend/itt.c", "#include <ittnotify.h>"),
    ("vmcore/base/a.c", '/*\n#include <unistd.h>\n asm */ puts("asm"); // asm'),
    ("vmcore/rt-timing.h", "#ifndef RT_TIMING_H\n#if defined(__GNUC__) || defined(__cplusplus)"),
    ("tools/a.c", '#include "report/own.h"\n#include "output/file.h"\n#include <unistd.h>'),
    ("vm/a.c", '#include <rt-timing.h>\n#ifdef __x86_64__\n__asm__("nop");'),
]


class Layers(Case):
    def check(self, name, text):
        for file, content in [*((f"vmcore/{header}", "") for header in HEADERS), (name, text)]:
            path = self.dir / "src" / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content + "\n")
        result = run(sys.executable, SOURCE / "scripts/layers.py", f"src/{name}", cwd=self.dir)
        self.assertEqual(result.stderr, "")
        return result

    def test_each_kind_of_breach_is_caught(self):
        for name, text, complaint in BREACHES:
            result = self.check(name, text)
            self.assertEqual(result.returncode, 1, (name, text))
            self.assertIn(complaint, result.stdout.removeprefix(f"src/{name}:1: "))

    def test_what_the_layout_allows_passes(self):
        for name, text in ALLOWED:
            result = self.check(name, text)
            self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_a_breach_is_given_with_its_line(self):
        result = self.check("vmcore/base/a.c", "/* a\n b */\n#define A \\\n 1\n#include <link.h>")
        self.assertRegex(result.stdout, r"^src/vmcore/base/a\.c:5: <link\.h>")


if __name__ == "__main__":
    unittest.main()
