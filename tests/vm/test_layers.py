"""Which of the VM's files may call which, read from the undefined symbols of their objects."""

import unittest

from harness import BUILD, SOURCE, run, tool

# What each of the lowest folders may call, beside itself.
FLOORS = {"util": set(), "archive": {"util"}, "classfile": {"util"}, "timing": {"util"}}

# The files that may lie on a way from loading a class back to loading a class.
CIRCLE = {f"{folder}/{name}" for folder, names in {
    "load": "arrays loader parse supertypes",
    "link": "access dynamic/call-site initialize linker resolve",
    "verify": "frame inference member-rules rules static-checks type-check types verify",
    "jit": "checks helpers jit link unwind x86_64/stubs",
    "jit/stack": "calls control objects resolution stack subroutines",
    "runtime": "call mirror stack-trace strings thread-life throwable",
    "gc": "alloc finalizer-thread",
}.items() for name in names.split()}


def read_calls():
    """For each file that was compiled, such as "gc/heap", the files whose symbols it uses."""
    home, wanted = {}, {}
    for source in (SOURCE / "src/vm").rglob("*.c"):
        name = source.relative_to(SOURCE / "src/vm").with_suffix("")
        for prefix in "libvm_la", "rtvm":
            compiled = BUILD / "src/vm" / name.parent / f"{prefix}-{name.name}.o"
            if compiled.exists():
                listing = run(tool("nm"), "-gP", compiled, check=True).stdout
                symbols = [line.split()[:2] for line in listing.splitlines()]
                home.update((symbol, str(name)) for symbol, kind in symbols if kind in "BCDRT")
                wanted[str(name)] = [symbol for symbol, kind in symbols if kind == "U"]
    return {name: {home[each] for each in symbols if each in home}
            for name, symbols in wanted.items()}


def folder_of(name):
    return name.split("/")[0]


class Layers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.calls = read_calls()
        cls.crossings = [(caller, callee) for caller, callees in cls.calls.items()
                         for callee in callees if folder_of(caller) != folder_of(callee)]

    def reached_from(self, start):
        reached, waiting = set(), [start]
        while waiting:
            fresh = self.calls[waiting.pop()] - reached
            reached |= fresh
            waiting += fresh
        return reached

    def test_the_lowest_folders_call_nothing_above_them(self):
        self.assertIn(("classfile/class", "util/map"), self.crossings)
        self.assertEqual([(caller, callee) for caller, callee in self.crossings
                          if folder_of(caller) in FLOORS
                          and folder_of(callee) not in FLOORS[folder_of(caller)]], [])

    def test_nothing_calls_up_into_the_natives_or_the_launcher(self):
        self.assertEqual([(caller, callee) for caller, callee in self.crossings
                          if folder_of(callee) in ("native", "launcher")],
                         [("launcher/launcher", "native/tables")])

    def test_there_is_one_circle(self):
        self.assertEqual({name for name in self.calls if name in self.reached_from(name)}, CIRCLE)


if __name__ == "__main__":
    unittest.main()
