"""Starts a command, and turns whatever stops it into a message and an exit code.

Each command's module is imported only when it is run, since the tray app must start quickly.
"""

import argparse
import asyncio
import contextlib
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from app.cli.arguments import parser
from app.cli.terminal import Exit, exit_for, warn, why_no_window
from app.core.errors import AppError, SettingsError
from app.system.home import Home
from app.system.logs import start_logging

log = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> int:
    # While a thread reads a source, the loop waits this long after each of its many system calls.
    sys.setswitchinterval(0.00005)
    # Reading makes many short-lived tuples and no cycles. At the usual 700, looking for cycles
    # takes a sixth of the time.
    gc.set_threshold(20_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    args = parser().parse_args(argv, argparse.Namespace(home=None, verbose=False))
    try:
        if args.command == "demo":
            from app.cli.demo import demo

            return demo(headless=args.headless, verbose=args.verbose)
        home = Home.find(args.home)
        with start_logging(home.logs, verbose=args.verbose):
            return _guarded(home, args)
    except AppError as error:
        warn(str(error))
        return exit_for(error.problem)
    except KeyboardInterrupt:
        warn("Stopped. Open work stays in the journal.")
    except BrokenPipeError:
        # Or Python complains again as it flushes on the way out.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        warn(f"POS Catchup met a fault of its own ({type(error).__name__}). Its log says where.")
    return Exit.OPEN


def _guarded(home: Home, args: argparse.Namespace) -> int:
    try:
        return asyncio.run(_command(home, args)) if args.command else _tray(home, args.background)
    except (AppError, BrokenPipeError):
        raise
    except Exception:
        log.exception("The command failed")
        raise


def _tray(home: Home, background: bool) -> int:
    if reason := why_no_window():
        raise SettingsError(f"{reason}.", "`pos-catchup run` works with no window.")
    from app.ui.main import run_tray

    return run_tray(home, background=background)


async def _command(home: Home, args: argparse.Namespace) -> int:
    if args.command == "quit":
        from app.cli.quit import quit_app

        return await quit_app(home)
    if args.command == "set-key":
        from app.cli.set_key import set_key

        return await set_key(home, args.key, remove=args.remove, typed=bool(args.typed))

    from app.cli import decisions, resync, run, status, suggest
    from app.engine.service import Service

    # Imported modules live until exit. Frozen, they are not searched for cycles on the way out.
    gc.freeze()
    service = Service(home)
    try:
        match args.command:
            case "run":
                return await run.run(service)
            case "resync":
                return await resync.resync(service, args)
            case "status":
                return await status.status(service, as_json=args.json)
            case "suggest":
                return await suggest.suggest(service, write=args.write)
            case "cancel":
                return await decisions.cancel(service, args.id)
            case "approve":
                return await decisions.approve(service, args.id)
            case "check":
                return await status.check(service)
            case _:
                return await status.support_bundle(service, args.file)
    finally:
        await service.stop()
