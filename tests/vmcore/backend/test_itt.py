"""The ITT back end, through a collector that ITT itself loads."""

import unittest

from scene import FOLDER, SceneCase

COLLECTOR = {"INTEL_LIBITTNOTIFY64": str(FOLDER / ".libs/itt-collector.so"),
             "INTEL_ITTNOTIFY_GROUPS": "all"}
END = "end in rt-timing"
SCENE = [
    "begin compile in rt-timing", "text method 7",
    "begin parse in rt-timing", "counter heap -5000000000", END, END,
    "begin resume in rt-timing", END,
    "begin step in rt-timing", END,
    "begin resume in rt-timing", END,
    "begin step in rt-timing", END,
    "done"]


class Itt(SceneCase):
    def test_the_collector_sees_the_scene(self):
        self.assertEqual(self.play("itt", **COLLECTOR), SCENE)

    def test_asked_for_three_times_it_is_attached_once(self):
        self.assertEqual(self.play("itt", RT_TIMING_BACKENDS="ITT, itt", **COLLECTOR), SCENE)

    def test_a_hot_timer_is_sent_when_named(self):
        self.assertIn("begin hot in rt-timing",
                      self.play("itt", RT_TIMING_SEND="+hot", **COLLECTOR))

    def test_nothing_is_sent_unless_it_is_attached(self):
        self.assertEqual(self.play(**COLLECTOR), ["done"])

    def test_it_needs_no_collector(self):
        self.assertEqual(self.play("itt"), ["done"])


if __name__ == "__main__":
    unittest.main()
