"""The Tracy back end, through Tracy's client and its protocol, on loopback."""

import os
import shlex
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from harness import BUILD, HANG_SECONDS, SOURCE
from scene import FOLDER, HOST, SceneCase

LOOPBACK = "0100007F"  # as /proc/net/tcp writes it
LISTENING = "0A"


def descriptors(pid):
    targets = set()
    for link in Path(f"/proc/{pid}/fd").iterdir():
        try:
            targets.add(os.readlink(link))
        except FileNotFoundError:
            pass  # closed meanwhile
    return targets


def sockets(pid):
    """The protocol, address, port and state of each internet socket of a process."""
    owned, found = descriptors(pid), []
    for table in Path(f"/proc/{pid}/net").glob("[tu][cd]p*"):
        for fields in map(str.split, table.read_text().splitlines()[1:]):
            if f"socket:[{fields[9]}]" in owned:
                address, port = fields[1].split(":")
                found.append((table.name, address, int(port, 16), fields[3]))
    return found


class Tracy(SceneCase):
    def start(self, *backends, **settings):
        """A host that has played the scene, with no Tracy setting but those given."""
        env = {name: value for name, value in os.environ.items() if not name.startswith("TRACY_")}
        host = subprocess.Popen([HOST, *backends], env={**env, **settings}, text=True,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(host.__exit__, None, None, None)
        self.addCleanup(host.kill)
        self.assertEqual(host.stdout.readline(), "done\n")
        return host

    def port_of(self, host):
        deadline = time.monotonic() + HANG_SECONDS
        while time.monotonic() < deadline and host.poll() is None:
            for protocol, _, port, state in sockets(host.pid):
                if protocol.startswith("tcp") and state == LISTENING:
                    return port
            time.sleep(0.05)
        self.fail("the client does not listen")

    def test_the_viewer_is_sent_the_scene(self):
        host = self.start("tracy", TRACY_NO_EXIT="1")
        port = self.port_of(host)
        host.stdin.close()
        lines = self.succeed(FOLDER / "tracy-receiver", port).stdout.splitlines()
        self.assertEqual(host.wait(HANG_SECONDS), 0)
        lines.remove("plot name heap")  # an answer, which may come at any point
        resume, step = "begin resume at :0 #000000", "begin step at :0 #000000"
        to_fiber, to_thread = "message worker", "message back to the thread"
        self.assertEqual(lines, [
            "begin compile at compiler.c:42 #336699", "text method 7",
            "begin parse at :0 #000000", "plot format 1", "plot -5000000000", "end", "end",
            resume, "end", to_fiber, step, "end", to_thread,
            resume, "end", to_fiber, step, "end", to_thread])

    def test_the_host_keeps_its_handlers_while_a_viewer_is_connected(self):
        host = self.start("tracy", TRACY_NO_EXIT="1")
        with subprocess.Popen([FOLDER / "tracy-receiver", str(self.port_of(host))],
                              stdout=subprocess.PIPE, text=True) as viewer:
            self.assertIn("begin compile", viewer.stdout.readline())
            self.assertEqual(host.communicate("!", HANG_SECONDS)[0], "handled\n")
            viewer.communicate(timeout=HANG_SECONDS)
        self.assertEqual(host.returncode, 0)

    def test_by_default_its_one_socket_is_on_loopback(self):
        host = self.start(RT_TIMING_BACKENDS="tracy", TRACY_ONLY_LOCALHOST="")
        port = self.port_of(host)
        time.sleep(0.5)  # the client would open its broadcast just after it listens
        self.assertEqual(sockets(host.pid), [("tcp", LOOPBACK, port, LISTENING)])
        self.assertNotIn("anon_inode:[perf_event]", descriptors(host.pid))

    def test_the_client_is_not_loaded_unless_it_is_attached(self):
        host = self.start()
        self.assertNotIn("TracyClient", Path(f"/proc/{host.pid}/maps").read_text())
        self.assertEqual(sockets(host.pid), [])

    def test_the_host_can_fork_and_can_probe_after_the_client_has_gone(self):
        self.assertEqual(self.play("tracy", FORK_AND_PROBE_AT_EXIT="1"), ["done"])


@unittest.skipIf(BUILD == SOURCE, "configure refuses a second build of a tree that holds one")
class OnDemand(SceneCase):
    """A stand-in for Tracy 0.14 built on demand, of which there is no package."""

    def build_module(self):
        source = SOURCE / "tests/vmcore/backend/on-demand"
        for folder in "include/tracy", "lib":
            (self.dir / folder).mkdir(parents=True)
        shutil.copy(source / "TracyC.h", self.dir / "include/tracy")
        self.succeed(*shlex.split(os.environ["CC"]), "-shared", "-fPIC", source / "client.c", "-o",
                     self.dir / "lib/libTracyClient.so")
        self.succeed(SOURCE / "configure", "--enable-tracy", f"TRACY_PREFIX={self.dir}",
                     "--disable-rtvm", "--disable-tests", "--disable-dependency-tracking",
                     cwd=self.dir)
        self.succeed("make", "rt-timing-tracy.la", cwd=self.dir, env={"MAKEFLAGS": ""})
        return self.dir / ".libs/rt-timing-tracy.so"

    def test_a_zone_ends_only_for_the_viewer_that_saw_it_begin(self):
        lines = self.play("tracy", LD_PRELOAD=str(self.build_module()))
        self.assertEqual(lines, [
            "begin 1", "text 1 method 7", "begin 2", "another viewer",
            *(f"{event} {zone}" for zone in range(3, 7) for event in ("begin", "end")), "done"])


if __name__ == "__main__":
    unittest.main()
