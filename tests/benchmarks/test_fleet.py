from tests.benchmarks.fleet import simulate


def test_stores_come_back_spread_out_and_all_finish():
    spread = simulate(30, outage=1800, days=3)
    together = simulate(30, outage=1800, days=3, jitter=False)
    assert max(spread.calls.values()) * 4 < max(together.calls.values())
    assert spread.calls.total() >= 30 * 7
    assert spread.last_upload < 16 * 60
