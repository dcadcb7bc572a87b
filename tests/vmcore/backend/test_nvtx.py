"""The NVTX back end, through an injection library that NVTX itself loads."""

import unittest

from scene import FOLDER, SceneCase

TOOL = {"NVTX_INJECTION64_PATH": str(FOLDER / ".libs/nvtx-injection.so")}
POP = "pop in rt-timing"
TO_FIBER, TO_THREAD = "fiber worker 1", "fiber back to the thread 0"


class Nvtx(SceneCase):
    def test_the_tool_sees_the_scene(self):
        self.assertEqual(self.play(RT_TIMING_BACKENDS="nvtx", **TOOL), [
            "push compile in rt-timing #ff336699", "text method 7",
            "push parse in rt-timing", "counter heap -5000000000", POP, POP,
            "push resume in rt-timing", POP,
            TO_FIBER, "push step in rt-timing", POP,
            TO_THREAD, "push resume in rt-timing", POP,
            TO_FIBER, "push step in rt-timing", POP,
            TO_THREAD, "done"])

    def test_nothing_is_sent_unless_it_is_attached(self):
        self.assertEqual(self.play(**TOOL), ["done"])

    def test_it_needs_no_tool(self):
        self.assertEqual(self.play("nvtx"), ["done"])


if __name__ == "__main__":
    unittest.main()
