"""A few stores of the full run, for a few weeks each. Seeds 0 to 2 are the three habits."""

from collections import Counter
from dataclasses import replace

from tests.simulation.pc import play
from tests.simulation.world import NEVER_FAILS, PC_OFF, PC_ON, World


def total(scenario, folder, days=50):
    return sum((play(World(seed, scenario, days), folder) for seed in range(3)), Counter())


def test_with_the_pc_on_missed_days_are_filled_with_no_click(tmp_path):
    seen = total(replace(PC_ON, failing=0.08), tmp_path)
    assert seen["missed"] > 40
    assert seen["in_time"] >= 0.99 * seen["missed"]
    assert (seen["overwritten"], seen["ran_ahead"]) == (0, 0)


def test_with_the_pc_sometimes_off_each_day_that_is_left_is_shown(tmp_path):
    seen = total(replace(PC_OFF, failing=0.15, pc_off=0.2), tmp_path)
    assert seen["in_time"] > seen["left"] > 0
    assert (seen["not_shown"], seen["overwritten"], seen["ran_ahead"]) == (0, 0, 0)


def test_a_store_whose_uploader_never_fails_is_never_asked(tmp_path):
    seen = total(NEVER_FAILS, tmp_path, days=35)
    assert (seen["stores"], seen["asked"], seen["overwritten"], seen["ran_ahead"]) == (3, 0, 0, 0)
