"""One byte of the journal is changed at random. `DAMAGES=300` tries more than the suite does."""

import os
import random
import re

import pytest

from app.core.errors import Cause
from tests.support.shop import BUYS, SALES, ago


def damaged(data, rng):
    """Half of the time in the schema's text, and otherwise anywhere that holds something."""
    schema = [n for found in re.finditer(rb"CREATE [ -~\n]+", data) for n in range(*found.span())]
    filled = [n for n, byte in enumerate(data) if byte]
    place = rng.choice(rng.choice([schema, filled]))
    byte = rng.choice([data[place] ^ 1 << rng.randrange(8), rng.randrange(256)])
    return data[:place] + bytes([byte]) + data[place + 1 :]


@pytest.mark.parametrize("seed", range(int(os.environ.get("DAMAGES", "14"))))
async def test_the_app_works_on_whatever_byte_of_its_journal_is_damaged(shop, seed):
    shop.stock(days=6, sales_per_day=3, buys_per_day=2)
    shop.spoil(BUYS, ago(4))
    await shop.start()
    await shop.resync(ago(5), ago(3))
    await shop.stop()
    file = shop.home.journal(shop.server.store, shop.server.base_url)
    file.write_bytes(damaged(file.read_bytes(), random.Random(seed)))

    await shop.start()
    shop.server.posts.clear()

    async def is_served():
        """A request that was written just before the journal was set aside goes with it."""
        await shop.publish(ago(5), ago(2))
        for _ in range(30):
            await shop.until(iter([False, True]).__next__, step=5)
            if ago(2) in shop.uploads(SALES) and not shop.service.fault:
                return True
        return False

    assert await is_served() or await is_served() or await is_served()
    assert shop.attention(Cause.INTERNAL) == []
    assert all("set aside" in item.problem.title for item in shop.attention(Cause.JOURNAL))
