import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest


def lacking(what):
    if os.environ.get("CI") and sys.platform == "linux":
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def driver(name):
    try:
        import pyodbc
    except ImportError:
        lacking("unixODBC")
    if name not in pyodbc.drivers():
        lacking(f"The ODBC driver {name}")
    return f"Driver={{{name}}}"


@pytest.fixture
def sqlite_driver():
    return driver("SQLite3")


@pytest.fixture(params=["sqlite", "odbc"])
def reach(request):
    """The setting by which a SQLite file is reached: directly, or through ODBC."""
    if request.param == "sqlite":
        return lambda path: {"sqlite": path}
    name = driver("SQLite3")
    return lambda path: {"odbc": f"{name};Database={path}"}


@pytest.fixture(scope="session")
def postgres():
    """The address and password of a server of the tests' own, on loopback."""
    name = driver("PostgreSQL Unicode")
    tools = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if tools is None:
        lacking("PostgreSQL")
    user = "postgres" if os.geteuid() == 0 else None
    password = "s3cret;}{ word"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Not under pytest's own folder, which another user may not enter.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)

        def run(tool, *arguments):
            command = [tools.with_name(tool), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "-N",
            "-U",
            "till",
            "-A",
            "md5",
            "--pwfile=password",
            "-E",
            "UTF8",
            "--no-locale",
        )
        options = f"-h 127.0.0.1 -p {port} -k '' -F -c timezone=UTC"
        run("pg_ctl", "start", "-w", "-l", "log", "-o", options)
        try:
            yield f"{name};Server=127.0.0.1;Port={port};Database=postgres;UID=till", password
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
