"""Two hundred invented registers, set up by their folders alone."""

from tests.sources.suggest.registers import Register
from tests.sources.suggest.trying import verdict


def test_nearly_all_are_right_and_none_sends_a_wrong_day(tmp_path):
    verdicts = {seed: verdict(Register(seed), tmp_path / str(seed)) for seed in range(200)}

    assert [str(Register(seed)) for seed, (_, wrong) in verdicts.items() if wrong] == []
    assert sum(right for right, _ in verdicts.values()) >= 190
