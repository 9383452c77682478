import logging
import os
import shutil

import pytest

from app.system.logs import MAX_LOG_BYTES, hide, start_logging

log = logging.getLogger("app.test")


def test_keys_and_other_libraries_records_stay_out(tmp_path):
    hide("name.id:very-secret-part")
    with start_logging(tmp_path, verbose=True):
        log.debug("tried very-secret-part", exc_info=ValueError("name.id:very-secret-part"))
        logging.getLogger("ably.realtime").error("a customer's name")
    text = (tmp_path / "pos-catchup.log").read_text()
    assert text.count("[hidden]") == 2
    assert "secret" not in text
    assert "customer" not in text


@pytest.mark.parametrize("locked", [False, True])
def test_the_log_is_bounded_even_where_windows_refuses_to_move_it(tmp_path, monkeypatch, locked):
    def refuse(*_):
        raise PermissionError(32, "The file is in use")

    if locked:
        for module, name in ((os, "rename"), (os, "replace"), (shutil, "copyfile")):
            monkeypatch.setattr(module, name, refuse)
    with start_logging(tmp_path):
        for _ in range(70):
            log.info("x" * 100_000)
        log.info("the last line")
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 2 * (MAX_LOG_BYTES + 101_000)
    assert (tmp_path / "pos-catchup.log").read_text().endswith("the last line\n")
