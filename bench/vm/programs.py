"""The benchmark programs. Each takes a size, from 1 (a test) to 100 (a benchmark)."""

import subprocess
import sys
from pathlib import Path

COMPUTE = ["Scheduler", "NBody", "Sieve", "Matrix"]
ALLOCATION = ["Constraints", "LoopFinder", "BinaryTrees", "Churn", "Bare", "Words"]
LOAD = ["ManyClasses"]
FULL_SIZE = 100
CLASSES_PER_GROUP = 20


def plugin_source(number: int) -> str:
    """A class with a superclass, fields, a loop, a switch and a handler, each used once."""
    parent = f"Plugin{number - 1}" if number % 4 else "Object"
    return f"""
class Plugin{number} extends {parent} implements Plugin {{
    static final int[] TABLE{number} = {{{number}, {number * 7 % 31}, {number % 13}, 5}};
    private long total{number};
    private String label{number} = "plugin {number}";

    private int weigh{number}(int value) {{
        switch (value & 3) {{
            case 0: return value * {number + 3};
            case 1: return value >>> {number % 7 + 1};
            default: return value ^ label{number}.length();
        }}
    }}

    public int apply(int value) {{
        for (int i = 0; i < TABLE{number}.length; i++) {{
            total{number} += weigh{number}(value + TABLE{number}[i]);
        }}
        try {{
            return (int) (total{number} / (TABLE{number}[3] + {number % 3}));
        }} catch (ArithmeticException e) {{
            return -1;
        }}
    }}
}}
"""


def group_source(group: int) -> str:
    numbers = range(group * CLASSES_PER_GROUP, (group + 1) * CLASSES_PER_GROUP)
    calls = "".join(f"        value += new Plugin{n}().apply(value);\n" for n in numbers)
    return (f"class Group{group} {{\n    static int run(int value) {{\n{calls}"
            "        return value;\n    }\n}\n" + "".join(map(plugin_source, numbers)))


def many_classes_source(groups: int) -> str:
    """A program that spends its time being loaded, linked, verified and compiled."""
    calls = "".join(f"        if (size > {group}) value = Group{group}.run(value);\n"
                    for group in range(groups))
    return f"""
interface Plugin {{
    int apply(int value);
}}

public class ManyClasses {{
    public static void main(String[] args) {{
        int size = Integer.parseInt(args[0]);
        int value = 1;
{calls}        System.out.println(value);
    }}
}}
""" + "".join(map(group_source, range(groups)))


def build(folder: Path, size: int = FULL_SIZE) -> None:
    """Compiles every program into `folder`, to be run at `size` or less."""
    folder.mkdir(parents=True, exist_ok=True)
    generated = folder / "ManyClasses.java"
    generated.write_text(many_classes_source(size))
    sources = [*sorted(Path(__file__).parent.glob("*.java")), generated]
    subprocess.run(["javac", "--release", "17", "-d", str(folder), *map(str, sources)], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(f"usage: {sys.argv[0]} FOLDER")
    build(Path(sys.argv[1]))
