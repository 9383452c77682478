"""What became of a world, by its server's own records."""

from bisect import bisect_right
from collections import Counter

from tests.simulation.world import DAY, at


def score(world, ever_asked, asked_at_end):
    """The last two are sets of (kind, day): what the app asked a person about."""
    server, days = world.server, world.store.days
    server.advance(at(world.store.end, 48))
    first_week_over = world.store.pc_on[0][0] + 7 * DAY

    def in_time(kind, day):
        second_trading_day = days[bisect_right(days, day) + 1]
        return server.arrived.get((kind, day), at(day, 9999)) < at(second_trading_day, 24)

    missed = set(world.other.missed)
    left = missed - server.arrived.keys()
    ahead = [
        when
        for sent, when in server.sent_by_app.items()
        if first_week_over < when < world.other.on_time.get(sent, when)
    ]
    return Counter(
        stores=1,
        missed=len(missed),
        in_time=sum(in_time(*one) for one in missed),
        back_filled=sum(in_time(*one) for one in missed - server.sent_by_app.keys()),
        left=len(left),
        not_shown=len(left - asked_at_end),
        overwritten=len(server.overwritten),
        ran_ahead=len(ahead),
        asked=len(ever_asked),
    )
