"""Function names come from a module's symbol table, whatever state its file is in."""

import os
import random
import shlex
import shutil
import struct
import unittest

from harness import BUILD, Case, linux_only, tool

NAMER = BUILD / "tests/vmcore/task/namer"

PLUGIN = """
volatile int sink;
static void hidden_job(void) { sink = 1; }
void public_job(void) { sink = 2; }
void (*functions[])(void) = {hidden_job, public_job, 0};
"""
TWIN = """
extern void (*functions[])(void);
extern volatile int sink;
static void hidden_job(void) { sink = 3; }
__attribute__((constructor)) static void list(void) { functions[1] = hidden_job; }
"""
TEMPLATE = f"""
template <class> struct box {{}};
template <class> void job() {{}}
void (*functions[])() = {{job<{"box<" * 100}int{">" * 100}>, 0}};
"""
NO_SYMBOL = r"^plugin\.so\+0x[0-9a-f]+$"


class Names(Case):
    def plugin(self, *sources, name="plugin.so"):
        paths = [self.dir / f"{number}.c" for number in range(len(sources))]
        for path, source in zip(paths, sources):
            path.write_text(source)
        self.succeed(*os.environ["CC"].split(), "-shared", "-fPIC", "-Wl,--build-id", *paths,
                     "-o", self.dir / name)
        return self.dir / name

    def names(self, *files):
        return self.succeed(NAMER, *files, errors="replace").stdout.splitlines()

    @linux_only("ELF reader")
    def test_static_and_exported_functions(self):
        self.assertEqual(self.names(self.plugin(PLUGIN)), ["hidden_job (plugin.so)", "public_job"])

    def test_stripped_module_gives_the_offset_that_nm_gave(self):
        plugin = self.plugin(PLUGIN)
        symbols = self.succeed(tool("nm"), plugin).stdout.splitlines()
        offset = next(int(line.split()[0], 16) for line in symbols if line.endswith(" hidden_job"))
        self.succeed(tool("strip"), plugin)
        self.assertEqual(self.names(plugin), [f"plugin.so+{offset:#x}", "public_job"])

    @linux_only("ELF reader")
    def test_two_static_functions_of_one_name_stay_apart(self):
        first, second = self.names(self.plugin(PLUGIN, TWIN))
        self.assertNotEqual(first, second)
        for name in first, second:
            self.assertRegex(name, r"^hidden_job \(plugin\.so\+0x[0-9a-f]+\)$")

    @linux_only("ELF reader")
    def test_rebuilt_file_lends_no_names(self):
        rebuilt = self.plugin(PLUGIN.replace("hidden", "forged").replace("= 1", "= 4"), name="new")
        for name in self.names(self.plugin(PLUGIN), rebuilt):
            self.assertRegex(name, NO_SYMBOL)

    def test_a_long_cxx_name_is_demangled_on_a_small_stack(self):
        if os.environ["CXX"] == "no":
            self.skipTest("there is no C++ compiler for this target")
        self.succeed(*os.environ["CXX"].split(), "-shared", "-fPIC", "-xc++", "-", "-o",
                     self.dir / "plugin.so", input=TEMPLATE)
        # The library finds the demangler only in a C++ runtime that was loaded before it.
        namer = self.dir / "namer"
        self.succeed(*shlex.split(" ".join(os.environ[name] for name in ("CXX", "CFLAGS"))),
                     "-pthread", f"{NAMER}.o", "-o", namer, f"-L{BUILD}/.libs", "-lrt-timing",
                     f"-Wl,-rpath,{BUILD}/.libs", "-ldl", "-Wl,--no-as-needed", "-lstdc++")
        self.assertEqual(self.succeed(namer, self.dir / "plugin.so").stdout.replace(" >", ">"),
                         f"void job<{'box<' * 100}int{'>' * 100}>()\n")

    def test_damaged_file_never_hurts(self):
        whole = self.plugin(PLUGIN, name="whole")
        image = whole.read_bytes()
        is_64_bit = image[4] == 2
        sections, = struct.unpack_from("=Q" if is_64_bit else "=I", image, 40 if is_64_bit else 32)
        chance = random.Random(6)
        for attempt in range(40):
            damaged = bytearray(image)
            for _ in range(60):
                damaged[chance.randrange(sections - 1500, len(image))] = chance.randrange(256)
            if attempt % 8 == 0:
                del damaged[chance.randrange(len(image)):]
            (self.dir / "damaged").write_bytes(damaged)
            shutil.copy(whole, self.dir / "plugin.so")
            names = self.names(self.dir / "plugin.so", self.dir / "damaged")
            self.assertGreaterEqual(len(names), 2)


if __name__ == "__main__":
    unittest.main()
