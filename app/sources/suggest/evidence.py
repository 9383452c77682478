"""Small tests of what the rows show."""

from collections.abc import Iterable


def near(first: float, second: float, within: float = 0.015) -> bool:
    """Equal but for the rounding of a cent."""
    return abs(first - second) <= within


def mostly(tests: Iterable[bool], share: float = 0.9) -> bool:
    """False if there was nothing to test."""
    results = list(tests)
    return bool(results) and sum(results) >= share * len(results)


def vote(rows: Iterable[tuple[bool, bool]], fewest: int = 1) -> bool | None:
    """Which of two explanations the rows favor: True for the first, and None if it is unclear.

    Each row says whether it fits the first and whether it fits the second. One that fits both or
    neither has no say. The winner needs `fewest` rows, and over four times the loser's.
    """
    votes = [first for first, second in rows if first != second]
    ayes, noes = sum(votes), len(votes) - sum(votes)
    if max(ayes, noes) < fewest or max(ayes, noes) <= 4 * min(ayes, noes):
        return None
    return ayes > noes
