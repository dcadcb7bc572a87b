"""The USDT back end, through readelf and gdb."""

import re
import unittest

from harness import BUILD, tool
from scene import HOST, SceneCase

# Each probe's arguments, as a format and the values to print with it.
PROBES = {
    "zone_begin": '%s at %s:%d #%06x\\n", $_probe_arg1, $_probe_arg2, $_probe_arg3, $_probe_arg4',
    "zone_end": '%s\\n", $_probe_arg1',
    "text": '%s of %d bytes on %s\\n", $_probe_arg1, $_probe_arg2, $_probe_arg0',
    "counter": '%s %lld\\n", $_probe_arg1, $_probe_arg2',
    "fiber_switch": '%d [%s]\\n", $_probe_arg0, $_probe_arg1',
}


class Usdt(SceneCase):
    def test_the_library_lists_its_probes(self):
        notes = self.succeed(tool("readelf"), "-n", BUILD / ".libs/librt-timing.so").stdout
        found = re.findall(r"Provider: rt_timing\s+Name: (\w+)\n.*\n\s+Arguments: (.*)", notes)
        self.assertEqual({name: arguments.count("@") for name, arguments in found},
                         {"zone_begin": 5, "zone_end": 2, "text": 3, "counter": 3,
                          "fiber_switch": 2})

    def test_gdb_stops_at_each_probe(self):
        script = ["break main", "run usdt </dev/null"]
        for name, arguments in PROBES.items():
            script += [f"break -probe-stap rt_timing:{name}", "commands", "silent",
                       f'printf "> {name} {arguments}', "continue", "end"]
        (self.dir / "script").write_text("\n".join(script + ["continue\n"]))
        output = self.succeed(BUILD / "libtool", "--mode=execute", tool("gdb"), "-nx", "-batch",
                              "-x", self.dir / "script", HOST, env={"DEBUGINFOD_URLS": ""}).stdout
        self.assertEqual(re.findall(r"^> (.*)", output, re.MULTILINE), [
            "zone_begin compile at compiler.c:42 #336699", "text method 7 of 8 bytes on compile",
            "zone_begin parse at :0 #000000", "counter heap -5000000000",
            "zone_end parse", "zone_end compile",
            "zone_begin resume at :0 #000000",
            "fiber_switch 1 [worker]", "zone_begin step at :0 #000000",
            "fiber_switch 0 []", "zone_end resume",
            "fiber_switch 1 [worker]", "zone_end step",
            "fiber_switch 0 []"])


if __name__ == "__main__":
    unittest.main()
