"""`pos-catchup`, unable to reach beyond loopback. TEST_TIMEOUT shortens the wait for a reply."""

import os
import sys

from tests.support import loopback

if __name__ == "__main__":
    loopback.enforce()
    from app.cli.main import main

    if timeout := os.environ.get("TEST_TIMEOUT"):
        from app.buyerkiosk import client

        client.TIMEOUT, client.SLOWEST_BYTES_PER_SECOND = float(timeout), float("inf")

    sys.exit(main())
