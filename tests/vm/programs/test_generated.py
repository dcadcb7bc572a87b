"""Random programs must give the results that they give on `java`.

RT_SEEDS=100-400 tries those seeds instead of the usual few.
"""

import os
import unittest

from both_vms import COLLECT_ALWAYS, Comparison
from generate import generate

FIRST_SEED, LAST_SEED = map(int, os.environ.get("RT_SEEDS", "1-20").split("-"))
SEEDS = range(FIRST_SEED, LAST_SEED + 1)


class Generated(Comparison):
    def test_a_seed_fixes_the_program(self):
        self.assertEqual(generate(1), generate(1))
        self.assertNotEqual(generate(1).replace("Seed1", "Seed2"), generate(2))

    def test_results_equal_those_of_java(self):
        """One process runs them all, since starting `java` costs more than any of them."""
        calls = " ".join(f"Seed{seed}.main(args);" for seed in SEEDS)
        sources = {f"Seed{seed}": generate(seed) for seed in SEEDS}
        sources["All"] = f"class All {{ public static void main(String[] args) {{ {calls} }} }}"
        for name, text in sources.items():
            (self.classes / f"{name}.java").write_text(text)
        self.compile("-nowarn", *self.classes.glob("*.java"))
        self.assert_same("All", modes=[[], [COLLECT_ALWAYS]])


if __name__ == "__main__":
    unittest.main()
