"""Freezes the app into dist/, runs its demo and, on Windows, packs the installer.

windows.cmd, linux.sh and wine/build.sh each run this in an environment of pinned packages.
"""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
FROZEN = DIST / sys.platform / "POSCatchup"


def run(step: str, *command: str | Path) -> None:
    print(f"== {step}", flush=True)
    if code := subprocess.run(command, cwd=ROOT, check=False).returncode:
        sys.exit(f"{step} failed, with exit code {code}.")


def find_tool(name: str, usual_place: str, remedy: str) -> str:
    """From the variable of that name, then the PATH, then the newest in its usual place."""
    folders = map(os.path.expandvars, ("%ProgramFiles(x86)%", r"%LOCALAPPDATA%\Programs"))
    usual = (file for folder in folders for file in Path(folder).glob(usual_place))
    found = os.environ.get(name.upper()) or shutil.which(name) or max(usual, default=None)
    if not found:
        sys.exit(f"{name} was not found. {remedy}, or set {name.upper()} to its path.")
    return str(found)


def signing() -> list[str]:
    """Inno Setup's options for signing both programs, the uninstaller and the installer."""
    command = os.environ.get("SIGN_COMMAND")
    if not command:
        print("SIGN_COMMAND is not set, so nothing will be signed.")
        return []
    if "{file}" not in command:
        sys.exit("SIGN_COMMAND needs {file} where the name of the file to sign goes.")
    # To Inno Setup, $$ is a dollar sign, $q a quotation mark, and $f the file's name in quotes.
    command = command.replace('"{file}"', "{file}").replace("$", "$$").replace('"', "$q")
    return ["/DSigned", f"/Ssigner={command.replace('{file}', '$f')}"]


def packing(version: str) -> list[str]:
    iscc = find_tool("iscc", "Inno Setup 6/ISCC.exe", "Install Inno Setup 6.4 or later")
    return [iscc, "/Q", f"/DVersion={version}", f"/DFrozen={FROZEN}", *signing(), "installer.iss"]


def main() -> None:
    version = runpy.run_path(str(ROOT / "app/__init__.py"))["__version__"]
    # First, so that a missing tool is reported before the slow step.
    pack = packing(version) if sys.platform == "win32" else None
    places = [f"--distpath={FROZEN.parent}", f"--workpath={FROZEN.parent / 'work'}"]
    options = ["--noconfirm", "--clean", "--log-level=WARN", *places]
    run("Freezing", sys.executable, "-m", "PyInstaller", *options, "build/pos-catchup.spec")
    run("The frozen demo", FROZEN / "pos-catchup", "demo", "--headless")
    if pack:
        run("Packing", *pack)
    print("Made", DIST / f"POSCatchup-Setup-{version}.exe" if pack else FROZEN)


if __name__ == "__main__":
    main()
