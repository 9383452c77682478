import random

from app.core.backoff import ConcurrencyLimit, pass_delay


def test_passes_begin_within_ten_seconds_and_back_off_to_a_quarter_hour_with_full_jitter():
    rng = random.Random(1)
    for failures, limit in ((1, 10), (2, 20), (8, 900), (10**6, 900)):
        delays = [pass_delay(failures, rng) for _ in range(500)]
        assert 0 <= min(delays) < limit * 0.05
        assert limit * 0.95 < max(delays) <= limit


def test_the_window_halves_when_the_server_is_busy_and_grows_back_to_eight():
    window, sizes = ConcurrencyLimit(), []
    for _ in range(5):
        sizes.append(window.size)
        window.busy()
    assert sizes == [8, 4, 2, 1, 1]
    for _ in range(100):
        window.accepted()
    assert window.size == 8
