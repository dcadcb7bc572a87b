"""What the tests of the readers share."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))
from command_case import COMMAND, DATA, CommandCase, figures, report  # noqa: E402

__all__ = ["COMMAND", "DATA", "CommandCase", "figures", "report"]

CACAO = (DATA / "cacao.txt").read_text()
GCC = (DATA / "gcc.log").read_text()
GCC_OLD, GCC_DETAILS = GCC.split("new.cc")
GCC_WALL = (DATA / "gcc-wall.log").read_text()
VERSION_1 = (DATA / "version-1.json").read_text(encoding="utf-8")
CACAO_GROUPS, JULIA, LIBGOMP, LLVM, RUSTC, SARIF, TRACE = (
    (DATA / name).read_text() for name in ("cacao-groups.txt", "julia.log", "libgomp.txt",
                                           "llvm.log", "rustc.log", "gcc.sarif", "trace.json"))


def paths(stored, key="self_ns"):
    """One figure of each node of the call tree, in ms."""
    names = []
    for node in stored["tree"]:
        outer = "" if node["parent"] is None else names[node["parent"]] + ";"
        names.append(outer + (node["timer"] or "..."))
    return {name: None if node[key] is None else node[key] / 1e6
            for name, node in zip(names, stored["tree"])}


def counts(stored):
    return {timer["name"]: timer["count"] for timer in stored["timers"]}


def parents(stored):
    return {timer["name"]: timer["parent"] for timer in stored["timers"]}


def counters(stored):
    return {counter["name"]: counter["value"] for counter in stored["counters"]}


def problems(stored):
    return {problem["kind"]: problem["count"] for problem in stored["problems"]}
