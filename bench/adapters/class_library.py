"""A real workload for a JVM: javac compiling the class library."""

import subprocess
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[2] / "src/vm/classlib"


def javac_arguments(scratch: Path, part: str = "") -> list[str]:
    """Expands the library's templates into a scratch folder, which also takes the classes.

    With `part`, only that folder of the library is compiled.
    """
    expanded = scratch / "expanded"
    subprocess.run(["awk", "-v", f"out={expanded}", "-f", LIBRARY / "expand.awk",
                    *LIBRARY.rglob("*.java.in")], check=True)
    generator = LIBRARY / "tools/UnicodeTables.java"
    tables = expanded / "java/util/regex/UnicodeData.java"
    tables.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["java", generator, tables], check=True)
    sources = sorted({*(LIBRARY / part).rglob("*.java"), *(expanded / part).rglob("*.java")}
                     - {generator})
    return ["--patch-module", f"java.base={expanded}:{LIBRARY}", "-source", "17", "-target", "17",
            "-encoding", "UTF-8", "-XDstringConcat=inline", "-implicit:none", "-nowarn",
            "-d", str(scratch / "classes"), *map(str, sources)]
