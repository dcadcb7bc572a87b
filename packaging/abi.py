"""Lists what programs built against the library rely on, one fact to a line, and compares the list
with a recorded one. Facts may be added; none may go or change."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]

# Programs make arrays of these, or find them inside other structs, so they cannot grow.
FIXED_SIZE = ("rt_timing_amount", "rt_timing_def", "rt_timing_location")
LIBRARY_SOURCES = Path(__file__).parent.parent / "src/vmcore"
# The private names that the header of release 0.1 compiled into programs, and today's lacks.
OLD_HEADER = LIBRARY_SOURCES / "old-header.c"
PUBLIC_MACRO = r"#define (RT_TIMING_\w*[A-Z0-9])(\(.*?\))? (.*)"


def output(*command: object, source: str = "") -> str:
    return subprocess.run([str(word) for word in command], input=source, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def is_ours(name: str) -> bool:
    """Private names count too: the header's inline code compiles them into programs."""
    return name.lower().startswith("rt_timing_")


def members(node: Node, kind: str) -> list[Node]:
    return [member for member in node.get("inner", []) if member["kind"] == kind]


def declarations(source: Path) -> Node:
    tree: Node = json.loads(output("clang", "-xc", "-fsyntax-only", "-Xclang", "-ast-dump=json",
                                   f"-I{LIBRARY_SOURCES}", source))
    return tree


def old_declarations() -> Node:
    """Less what it includes, which would hide a change in the header that is being checked."""
    def is_old(node: Node) -> bool:
        names = [each.get("name", "") for each in [node, *members(node, "EnumConstantDecl")]]
        return any(is_ours(name) and name.endswith("_") and name in words for name in names)

    words = set(re.findall(r"\w+", OLD_HEADER.read_text()))
    return {"inner": list(filter(is_old, declarations(OLD_HEADER)["inner"]))}


def signatures(tree: Node) -> Iterator[str]:
    for kind, word in (("FunctionDecl", "function"), ("TypedefDecl", "typedef")):
        for node in members(tree, kind):
            if is_ours(node["name"]) and node.get("storageClass") != "static":
                yield f"{word} {node['name']}: {node['type']['qualType']}"


def numbers(tree: Node) -> Iterator[tuple[str, str]]:
    """The facts that take a compiler to work out, each as its words and a C expression."""
    for enum in members(tree, "EnumDecl"):
        for constant in members(enum, "EnumConstantDecl"):
            if is_ours(constant["name"]):
                yield f"constant {constant['name']}:", constant["name"]
    for struct in members(tree, "RecordDecl"):
        name = struct.get("name", "")
        for field in members(struct, "FieldDecl") if is_ours(name) else []:
            yield (f"field {name}.{field['name']}: {field['type']['qualType']} at",
                   f"offsetof(struct {name}, {field['name']})")
        if name in FIXED_SIZE:
            yield f"size {name}:", f"sizeof(struct {name})"


def macros(header: Path) -> Iterator[tuple[str, str]]:
    """As `numbers`: a macro's value, or how many parameters it takes."""
    for switch, state in (("-DENABLE_RT_TIMING", "on"), ("-UENABLE_RT_TIMING", "off")):
        defined = output("clang", "-xc", "-E", "-dM", switch, header)
        for name, parameters, body in re.findall(PUBLIC_MACRO, defined):
            if parameters:
                yield f"macro {name}, probes {state}: parameters", str(parameters.count(",") + 1)
            elif re.match(r"[-(\d]", body):
                yield f"constant {name}:", name


def evaluate(source: Path, facts: list[tuple[str, str]]) -> list[str]:
    values = ", ".join(expression for _, expression in facts)
    code = output("clang", "-xc", "-S", "-emit-llvm", f"-I{LIBRARY_SOURCES}", "-include", source,
                  "-o", "-", "-", source=f"const long long facts[] = {{{values}}};")
    (line,) = re.findall(r"^@facts = .*", code, re.M)
    return [f"{words} {value}"
            for (words, _), value in zip(facts, re.findall(r"i64 (-?\d+)", line), strict=True)]


def exports(library: Path) -> Iterator[str]:
    for line in output("nm", "-D", "--defined-only", "--with-symbol-versions",
                       library).splitlines():
        _, kind, name = line.split()
        if kind != "A":  # a version's own name
            yield f"symbol {name}"


def describe(header: Path, library: Path) -> set[str]:
    tree, old = declarations(header), old_declarations()
    return {*signatures(tree), *signatures(old), *exports(library),
            *evaluate(header, [*numbers(tree), *macros(header)]),
            *evaluate(OLD_HEADER, list(numbers(old)))}


def complaints(facts: set[str], recorded: set[str]) -> list[str]:
    def named(kind: str) -> set[str]:
        return {re.split(r"[ :@]", fact)[1] for fact in facts if fact.startswith(kind)}

    declared, exported = named("function "), named("symbol ")
    declared |= {node["name"] for node in members(old_declarations(), "VarDecl")}
    return sorted([f"removed or changed: {fact}" for fact in recorded - facts]
                  + [f"exported but not in the header: {name}" for name in exported - declared]
                  + [f"in the header but not exported: {name}" for name in declared - exported])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("header", type=Path)
    parser.add_argument("library", type=Path)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--record", action="store_true", help="replace the baseline")
    arguments = parser.parse_args()

    facts = describe(arguments.header, arguments.library)
    if arguments.record:
        arguments.baseline.write_text("".join(f"{fact}\n" for fact in sorted(facts)))
    recorded = set(arguments.baseline.read_text().splitlines())
    for fact in sorted(facts - recorded):
        print(f"new, for `make abi-baseline` to record: {fact}")
    faults = complaints(facts, recorded)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
