"""One reader's thread computes at a time.

Several at once are no faster, and the loop waits for each of them in turn: without this lock, a
year's upload is slower and stalls the window. Hold it only over work that does no I/O, so that a
source that hangs stops no other.
"""

import threading

COMPUTING = threading.Lock()
