"""Folders as a trading store has them: a long file that grows, and years of files on a share."""

import os
import threading
import time
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from tests.benchmarks import forms
from tests.benchmarks.cases import daily, store_of

SALE_EVERY = 3
TRADING_SECONDS = 120
SHARE_DELAY = 0.005
