"""The command line's grammar."""

import argparse
from datetime import date
from pathlib import Path

from app import __version__

_EXIT_CODES = (
    "exit codes: 0 everything was accepted or had no data; 1 something is held, partial, failed "
    "or still waiting; 2 wrong usage or settings"
)


def _day(text: str) -> date:
    from app.core.request import parse_day

    try:
        return parse_day(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a day from 1990 to 2099 written as YYYY-MM-DD"
        ) from None


def _types(text: str) -> list[str]:
    from app.core.readings import DataType

    names = {name.lower(): kind for kind in DataType for name in (kind.value, kind.section)}
    asked = {name.strip().lower() for name in text.split(",")}
    for name in sorted(asked - names.keys()):
        raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(DataType)}")
    return [kind for kind in DataType if kind in map(names.get, asked)]


def parser() -> argparse.ArgumentParser:
    # These may stand before or after the command, so neither place has a default.
    shared = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    shared.add_argument(
        "--home",
        type=Path,
        metavar="FOLDER",
        help="the folder for settings, journal and logs (default: POS_CATCHUP_HOME, or the user's)",
    )
    shared.add_argument("--verbose", action="store_true", help="log each retry too")
    top = argparse.ArgumentParser(
        "pos-catchup",
        description="Sends a store's missing sales, buys and daily closes to BuyerKiosk. "
        "With no command, starts the tray app.",
        epilog=_EXIT_CODES,
        parents=[shared],
    )
    top.add_argument("--version", action="version", version=f"POS Catchup {__version__}")
    top.add_argument("--background", action="store_true", help="start in the tray, with no window")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, does: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=does, description=does, parents=[shared])

    demo = command("demo", "try the app on a practice server and a generated store")
    demo.add_argument("--headless", action="store_true", help="print progress, with no window")

    command("run", "listen and upload, with no window")

    resync = command("resync", "send a range of days")
    resync.add_argument("start", metavar="FROM", type=_day, help="the first day, as YYYY-MM-DD")
    resync.add_argument("end", metavar="TO", type=_day, help="the last day, which is sent too")
    resync.add_argument(
        "--types", type=_types, help="some of sales,buys,dailyClose (default: all with a source)"
    )
    resync.add_argument(
        "--send-valid", action="store_true", help="send the valid lines of a day with bad ones"
    )
    resync.add_argument(
        "--dry-run", action="store_true", help="print each day's totals, and send nothing"
    )
    status = command("status", "show the connection, open work and what needs attention")
    for reporter in (resync, status):
        reporter.add_argument("--json", action="store_true", help="print one JSON object")

    cancel = command("cancel", "give up a request's unfinished days")
    cancel.add_argument("id", metavar="REQUEST", help="its ID, as `status` shows it")
    approve = command("approve", "lift a hold that waits for a person's word")
    approve.add_argument("id", metavar="HOLD", help="the word that `status` gives for it")

    command("check", "test the settings, keys, server, Ably and each source")

    suggest = command("suggest", "propose settings from the store's data, with the reasons")
    suggest.add_argument("--write", action="store_true", help="add them to config.toml")

    key = command("set-key", "store a secret, read from standard input or a hidden prompt")
    key.add_argument("key", choices=["api", "ably", "odbc", "monitor"])
    key.add_argument("--remove", action="store_true", help="remove the secret instead")
    # Caught here, because argparse would print it back in its complaint.
    key.add_argument("typed", nargs="*", help=argparse.SUPPRESS)

    bundle = command("support-bundle", "save logs and checks, with no keys, for support")
    bundle.add_argument("file", type=Path, metavar="FILE.zip")

    command("quit", "end the running app; its open work goes on at the next start")
    return top
