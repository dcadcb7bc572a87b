"""The table agrees with the kernel, and shows a delay where it was put and nowhere else."""

import unittest

from accounts import ENCLOSING_ROWS, account, delay
from vmtest import PROGRAMS, VmCase, javac


class Accounts(VmCase):
    def setUp(self):
        super().setUp()
        javac(self.dir, PROGRAMS / "Work.java")

    def test_attributed_time_and_the_rest_are_the_process_time(self):
        # Taking the report costs time too, so the run must be long beside an empty one.
        shortest = 30 * account(self.dir, "Work", 0, "return").at_report
        rounds = 1_000_000
        while (figures := account(self.dir, "Work", rounds, "return")).at_report < shortest:
            rounds *= 3
        self.assertAlmostEqual(figures.reported, figures.at_report, delta=figures.at_report / 100)
        self.assertLess(figures.reported, figures.at_exit * 1.01)

    def test_a_delay_shows_in_its_phase_and_the_rows_around_it(self):
        for timer, enclosing in ENCLOSING_ROWS.items():
            found = delay(self.dir, timer, 10)
            for changes, delayed in ((found.self_change, {timer}),
                                     (found.table_change, {timer} | enclosing)):
                for name, change in changes.items():
                    self.assertAlmostEqual(change, found.length if name in delayed else 0,
                                           delta=found.length / 5, msg=f"{name}, {timer} delayed")


if __name__ == "__main__":
    unittest.main()
