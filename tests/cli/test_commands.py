import socket
import sys
from datetime import date, timedelta

import pytest

from app.cli.main import main
from tests.support import loopback
from tests.support.clocks import until
from tests.support.shop import ago


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
async def test_with_no_display_the_demo_says_so_and_closes_the_loop(program):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        program.env.pop(name, None)
    result = await program("demo")
    assert (result.code, result.out.startswith("There is no display")) == (0, True)


async def test_the_headless_demo_needs_no_keyring_and_leaves_the_home_alone(shop, program):
    program.env["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    result = await program("demo", "--headless")
    assert (result.code, result.err) == (0, "")
    assert "4 gaps unavailable, 9 gaps resolved, 1 stale close resolved" in result.out
    assert [file.name for file in shop.home.folder.iterdir()] == ["config.toml"]


def test_the_guard_stops_a_lookup_beyond_loopback():
    with pytest.raises(PermissionError):
        socket.getaddrinfo("beyond.invalid", 443)
    assert loopback.STRAYS.pop() == "beyond.invalid"


async def test_run_serves_requests_without_qt_and_quit_ends_it(shop, program):
    program.env["PYTHONPROFILEIMPORTTIME"] = "1"
    app = await program.start("run")
    del program.env["PYTHONPROFILEIMPORTTIME"]
    request_id = await shop.publish(ago(3))
    await until(lambda: program.output.read_text().count(": Sent.") == 3)
    assert shop.differences([ago(3)]) == []
    status = await program("status")
    assert all(words in status.out for words in (request_id, "Listening", "Open work   none"))
    second = await program("run")
    assert (second.code, "already running" in second.err) == (2, True)
    assert ((await program("quit")).code, await app.wait()) == (0, 0)
    assert "app.engine.upload.worker" in program.output.read_text()
    assert "PySide6" not in program.output.read_text()


async def test_a_key_that_is_set_reaches_the_running_app(shop, program):
    shop.server.api_key = "k" * 60
    await program.start("run")
    await shop.publish(ago(3))
    await until(lambda: any(post.status == 401 for post in shop.server.posts))
    assert (await program("set-key", "api", typed="k" * 60 + "\r\n")).code == 0
    await until(lambda: not shop.differences([ago(3)]))


def test_a_key_on_the_command_line_is_refused_unquoted(capsys, memory_keyring):
    assert main(["set-key", "api", "k" * 60]) == 2
    assert ("kkk" in str(capsys.readouterr()), memory_keyring.secrets) == (False, {})


async def test_check_gives_a_line_for_each_part(shop, program):
    # The program runs by the real clock, and exports that have stopped fail the check.
    yesterday = date.today() - timedelta(1)
    shop.stock(last_day=yesterday)
    shop.configure(buys=None)
    good = await program("check")
    marks = [line.split()[0] for line in good.out.splitlines()]
    assert (good.code, marks) == (0, ["ok", "ok", "ok", "ok", "off", "ok", "ok", "off", "ok"])
    assert "Matches the register's own totals on" in good.out
    assert f"40 days, {ago(20)} to {yesterday}" in good.out
    shop.server.api_key = "k" * 60
    bad = await program("check")
    assert (bad.code, "Enter a new key" in bad.out) == (1, True)


@pytest.mark.parametrize("command", ["status", "check", "run", "resync 2026-01-01 2026-01-02"])
def test_before_setup_each_command_says_so_and_exits_2(command, capsys):
    assert main(command.split()) == 2
    assert "not set up" in str(capsys.readouterr())


async def test_an_app_with_no_keyring_tells_the_command_that_waits_on_it(shop, program):
    program.env["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    await program.start("run")
    await until(lambda: "keyring is missing" in program.output.read_text())
    result = await program("resync", ago(3), ago(3))
    assert (result.code, "keyring is missing" in result.err) == (1, True)
