"""Bytes as text, in the encodings that Windows programs save."""

from charset_normalizer import CharsetMatch, from_bytes


def decode(data: bytes) -> CharsetMatch | None:
    # Our files are not prose: judged on how it reads, UTF-8 with a £ is often taken for cp1252.
    # These options leave only whether it decodes, and then the library prefers UTF-8.
    return from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        language_threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
