"""People write seccomp filters from the manual's list of system calls, so it must be complete."""

import os
import re
import subprocess
import unittest

from harness import BUILD, SOURCE, tool
from scripted_host import HostCase

HARSH = BUILD / "tests/vmcore/output/harsh"
HOSTS_OWN = {"getppid", "tgkill", "wait4", "exit_group"}
DISPENSABLE = "close_range,pwritev2,flock,link,fgetxattr,fsetxattr"


def listed():
    page = (SOURCE / "doc/reference/process.md").read_text()
    rows = re.findall(r"(?m)^\|.*", page[page.index("## System calls"):])
    return set(re.findall(r"`(\w+)`", "".join(rows)))


class SystemCalls(HostCase):
    def setUp(self):
        super().setUp()
        if (b"ld-linux-x86-64" not in HARSH.read_bytes() or os.environ["RT_PLATFORM"] != "linux"
                or re.search("-fsanitize|--coverage", os.environ.get("CFLAGS", ""))):
            self.skipTest("the list is that of a plain build for x86-64 and glibc")

    def trace(self, *options):
        """The calls made after loading, by a host whose stderr is a broken pipe."""
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        (self.dir / "r.json").write_text("an earlier run's")
        settings = {"interval": "5ms", "signal": "USR1", "columns": "user-system,bytes,unknown"}
        self.finish(self.spawn(tool("strace"), "-f", "-o", "log", *options, HARSH, "everything",
                               stdout=subprocess.PIPE, stderr=writer,
                               env=self.environment("r.json", settings)))
        self.assertIn('"timers"', (self.dir / "r.json").read_text())
        log = (self.dir / "log").read_text()
        return set(re.findall(r"(?m)^\d+ +(\w+)\(", log[log.index("getppid"):]))

    def test_every_call_is_listed(self):
        made = self.trace()
        self.assertEqual(made - listed() - HOSTS_OWN, set())
        self.assertLessEqual({"close_range", "fgetxattr", "pread64", "rt_sigtimedwait"}, made)

    def test_a_filter_may_refuse_those_that_the_page_says(self):
        made = self.trace("-e", f"inject={DISPENSABLE}:error=EPERM")
        self.assertEqual(made - listed() - HOSTS_OWN, set())


if __name__ == "__main__":
    unittest.main()
