"""Seeded runs of the fuzz targets, which tell most in a build with sanitizers.

FUZZ_SEED and FUZZ_MUTANTS choose another run. FUZZ_KEEP names a folder that keeps the seed files.
"""

import os
import re
import unittest
import zipfile
from pathlib import Path

from assembler import u2
from cases import CASES, SUPPORT
from harness import BUILD, Case, installed, run
from support import java_base
from test_archives import MANIFEST, Pipe, greeter, pack, pack_zip64

SEED = os.environ.get("FUZZ_SEED", "1")
MUTANTS = os.environ.get("FUZZ_MUTANTS", "20000")
JARS = ["/usr/share/java/guava.jar", "/usr/share/java/commons-lang3.jar"]


def real_classes():
    """Small classes of two libraries, as they are and marked as Java 5, which has them inferred."""
    for jar in JARS:
        with zipfile.ZipFile(installed(jar)) as archive:
            entries = [entry for entry in archive.infolist()
                       if entry.filename.endswith(".class") and 1500 < entry.file_size < 6000]
            for content in map(archive.read, entries[::4]):
                yield content
                yield content[:6] + u2(49) + content[8:]


class Fuzz(Case):
    def fuzz(self, target, seeds, **env):
        folder = Path(os.environ.get("FUZZ_KEEP", self.dir)) / target
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / str(number) for number in range(len(seeds))]
        for path, content in zip(paths, seeds):
            path.write_bytes(content)
        last = BUILD / f"tests/vm/verify/fuzz-{target}.input"
        result = run(BUILD / f"tests/vm/verify/fuzz-{target}", SEED, MUTANTS, last, *paths, env=env,
                     errors="replace")
        self.assertEqual(result.returncode, 0, f"the input is in {last}\n{result.stderr}")
        last.unlink()
        print(f"{target}: {result.stdout}", end="")
        return result.stdout

    def test_archives(self):
        manifest = "Main-Class: a\r\n pp.Main\nClass-Path: a%20b file:c\nMulti-Release: true\n"
        files = {MANIFEST: manifest, **greeter("x"), "META-INF/versions/9/app/Main.class": "x",
                 "classes/\U0001d49c.class": "y" * 300}
        self.fuzz("archive", [pack(files), pack(files, zipfile.ZIP_STORED, b"comment"), pack({}),
                              pack(files, stream=Pipe), pack_zip64(files),
                              b"JM\1\0" + pack_zip64(files)])

    def test_classes(self):
        for name, class_ in SUPPORT.items():
            class_.write(self.dir, name)
        seeds = [case[0].encode(name) for name, case in CASES.items()] + list(real_classes())
        path = ":".join(map(str, [java_base(), self.dir, *JARS]))
        output = self.fuzz("class", seeds, FUZZ_BOOT_PATH=path)
        refused, compiled = map(int, re.search(r"(\d+) methods refused, (\d+)", output).groups())
        self.assertGreater(min(refused, compiled), int(MUTANTS) // 50, "the mutants die too early")


if __name__ == "__main__":
    unittest.main()
