from contextlib import closing

import psutil

from tests.support.clocks import until
from tests.support.shop import ago

MB = 1024 * 1024


async def test_five_thousand_requests_leave_memory_flat(shop, program):
    app = psutil.Process((await program.start("run")).pid)
    sizes = []
    with closing(shop.journal()) as journal:
        views = journal.views
        for _ in range(50):
            for n in range(100):
                last = await shop.publish(ago(1 + n % 20))
            await until(lambda last=last: views.request(last))
            sizes.append(sum(p.memory_info().rss for p in (app, *app.children())))
        await until(lambda: not views.unfinished())
        assert views.request_count() == 5000
    assert shop.differences() == []
    print(f"{sizes[9] / MB:.1f} MB after 1,000 requests, {sizes[-1] / MB:.1f} MB after 5,000")
    # SQLite's page cache may grow to 2 MB.
    assert sizes[-1] - sizes[9] < 4 * MB
