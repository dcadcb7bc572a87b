"""The example thread pool."""

import re
import unittest

from harness import BUILD, Case


class Pool(Case):
    def test_second_batch_runs_longest_first(self):
        output = self.succeed(BUILD / "examples/pool/batches").stdout
        self.assertEqual(output.splitlines()[:2], ["run 1: thumbnail photo thumbnail video",
                                                   "run 2: video photo thumbnail thumbnail"])
        runs = re.findall(r"Function: +(\w+).*?Number: +(\d+)", output, re.DOTALL)
        self.assertEqual(dict(runs),
                         {"encode_video": "2", "resize_photo": "2", "make_thumbnail": "4"})


if __name__ == "__main__":
    unittest.main()
