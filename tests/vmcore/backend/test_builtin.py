"""Asking for a back end that is not there."""

import unittest

from harness import BUILD
from scene import HOST, SceneCase


def left_out():
    makefile = (BUILD / "Makefile").read_text().splitlines()
    flags = " ".join(line for line in makefile if not line.startswith("#"))
    return [name for name in ("tracy", "itt", "nvtx", "usdt")
            if f"-DRTT_WITH_{name.upper()}" not in flags]


class Missing(SceneCase):
    def warnings(self, backends):
        result = self.succeed(HOST, env={"RT_TIMING_BACKENDS": backends}, input="")
        self.assertEqual(result.stdout, "done\n")
        return result.stderr.splitlines()

    def test_an_unknown_name_fails_the_call(self):
        self.assertEqual(self.play("trac", ""), ["trac: unknown", ": unknown", "done"])

    def test_each_unknown_name_in_the_environment_gets_a_warning(self):
        self.assertEqual(self.warnings(" vtune,, %s\r\n"), [
            f'rt-timing: RT_TIMING_BACKENDS: "{name}" is not one of tracy, itt, nvtx and usdt'
            for name in ("vtune", "%s")])

    def test_one_that_was_left_out_is_named_with_its_switch(self):
        if not left_out():
            self.skipTest("all back ends are built in")
        for name in left_out():
            self.assertEqual(self.play(name), [f"{name}: left out", "done"])
            (warning,) = self.warnings(name.upper())
            self.assertIn(f"without --enable-{name}", warning)


if __name__ == "__main__":
    unittest.main()
