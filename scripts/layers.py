"""Checks the sources under a project's src/ against the layout of doc/architecture.md."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LIBRARY = "vmcore"
PUBLIC = "rt-timing.h"
TOP = "."

# What each folder of the library may include, beside itself and the public header.
BASE = {"base", "platform"}
BELOW_OUTPUT = {"collect", "report", "snapshot", "probe", "clock", *BASE}
RIGHTS: dict[str, set[str]] = {
    "platform": set(),
    "base": {"platform"},
    "clock": BASE,
    "probe": {"clock", *BASE},
    "snapshot": BASE,
    "collect": {"probe", "snapshot", "clock", *BASE},
    "report": {"snapshot", *BASE},
    "output": BELOW_OUTPUT,
    "backend": BELOW_OUTPUT,
    TOP: {"output", "backend", *BELOW_OUTPUT},
}

# The folders and headers of the library that the other parts of src/ may include. Those that are
# not listed have only the public header.
OUTSIDE_RIGHTS = {"tools": {"snapshot", "report", "base", "output/file.h"}}

ISO_HEADERS = {f"{name}.h" for name in """assert complex ctype errno fenv float inttypes iso646
    limits locale math setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib
    stdnoreturn string tgmath threads time uchar wchar wctype""".split()}

# A back end's own header.
PROFILER_HEADERS = {
    "backend/itt.c": "ittnotify.h",
    "backend/nvtx.c": "nvtx3/nvToolsExt.h",
    "backend/usdt.c": "sys/sdt.h",
}

# These are linked with Tracy's client and not with the library, so they cannot call platform/.
TRACY_MODULE = ("backend/tracy-module.c", "backend/tracy-tame.c")

# In a condition, a name with a leading underscore tells the CPU or the system unless it is here.
# These tell the language, the compiler, or the size that the host has chosen for time_t.
NEUTRAL = re.compile(r"__(cplusplus|cpp_\w+|GNUC__|clang__|STDC_VERSION__"
                     r"|has_(attribute|feature)|SANITIZE_\w+|TIMESIZE|USE_TIME_BITS64)")
TELLING = re.compile(r"\b(_\w+|RTT_LINUX|RT_TIMING_POSIX|linux|unix|i386|WIN32)\b")
ASSEMBLY = re.compile(r"\b(asm|__asm|__asm__|__builtin_(ia32|arm|aarch64)_\w+)\b")
COMMENT_OR_TEXT = re.compile(r"""/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'""", re.S)


def code_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line and its number, without comments, and with continued lines joined."""
    text = COMMENT_OR_TEXT.sub(
        lambda found: " " + "\\\n" * found[0].count("\n") if found[0][0] == "/" else found[0],
        path.read_text())
    number = 1
    for line in re.split(r"(?<!\\)\n", text):
        yield number, line.replace("\\\n", "")
        number += line.count("\n") + 1


def folder_of(name: Path) -> str:
    return name.parts[0] if len(name.parts) > 1 else TOP


class Source:
    def __init__(self, src: Path, path: Path) -> None:
        self.path, self.library = path, src / LIBRARY
        self.part, *rest = path.relative_to(src).parts
        self.name = Path(*rest)
        self.folder = folder_of(self.name)
        self.is_portable = (self.part == LIBRARY and self.folder != "platform"
                            and str(self.name) not in TRACY_MODULE)

    def find_in_library(self, header: str) -> Path | None:
        for folder in self.path.parent, self.library:
            path = Path(os.path.normpath(folder / header))
            if path.is_file():
                return path.relative_to(self.library) if self.library in path.parents else None
        return None

    def may_include(self, header: Path) -> bool:
        if self.part != LIBRARY:
            return bool({PUBLIC, *OUTSIDE_RIGHTS.get(self.part, set())}
                        & {str(header), folder_of(header)})
        if str(self.name) == PUBLIC:
            return False
        if str(header) == PUBLIC:
            return self.folder != "platform"
        return folder_of(header) in {self.folder, *RIGHTS[self.folder]}

    def include_breaches(self, operand: str) -> Iterator[str]:
        named = re.match(r'["<](.*?)[">]', operand)
        header = self.find_in_library(named[1]) if named else None
        if header and not self.may_include(header):
            yield f"this file may not include the library's {header}"
        elif not header and self.is_portable and not (
                named and named[1] in {*ISO_HEADERS, PROFILER_HEADERS.get(str(self.name))}):
            yield f"{operand} is not a header of ISO C, so it belongs in platform/"

    def line_breaches(self, line: str) -> Iterator[str]:
        if directive := re.match(r"\s*#\s*include(_next)?\s*(.*?)\s*$", line):
            yield from self.include_breaches(directive[2])
        elif self.is_portable:
            line = COMMENT_OR_TEXT.sub('""', line)
            if ASSEMBLY.search(line):
                yield "assembly belongs in platform/"
            if re.match(r"\s*#\s*(el)?if", line):
                yield from (f"a condition on {name} belongs in platform/"
                            for name in TELLING.findall(line) if not NEUTRAL.fullmatch(name))

    def breaches(self) -> Iterator[tuple[int, str]]:
        if self.part == LIBRARY and self.folder not in RIGHTS:
            yield 1, f"the layout has no folder {self.folder}/"
            return
        if self.is_portable and self.path.suffix in (".s", ".S"):
            yield 1, "assembly belongs in platform/"
        for number, line in code_lines(self.path):
            yield from ((number, breach) for breach in self.line_breaches(line))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="paths from the project's top")
    found = [f"{path}:{number}: {breach}" for path in parser.parse_args().files
             for number, breach in Source(Path("src"), path).breaches()]
    for line in found:
        print(line)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
