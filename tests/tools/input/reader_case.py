"""What the tests of the readers share."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))
from command_case import COMMAND, DATA, CommandCase, figures, report  # noqa: E402

__all__ = ["COMMAND", "DATA", "CommandCase", "figures", "report"]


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


def problems(stored):
    return {problem["kind"]: problem["count"] for problem in stored["problems"]}
