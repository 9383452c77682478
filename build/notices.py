"""The licences of everything that a frozen folder holds."""

import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

_KEPT_HERE = Path(__file__).with_name("licences")
# Wheels that lack the text of the licence under which they are used.
_SUPPLIED = {
    "dbfread": ["dbfread.txt"],
    "pyside6_essentials": ["Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt"],
    "shiboken6": ["Qt.txt"],
}
_LICENCE_FILE = re.compile(r"[^/]+\.dist-info/(licenses/|LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)


def notices(sources: Iterable[str]) -> str:
    """`sources` are the files that went into the folder. A package with no licence is an error."""
    shipped = set(map(Path, sources))
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    sections = {f"Python {sys.version.split()[0]}": [python / "LICENSE.txt"]}
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        if shipped.intersection(Path(file.locate()) for file in package.files or ()):
            sections[f"{package.name} {package.version}"] = _licence_files(package)
    rule = "=" * 78
    parts = ["POS Catchup includes the software below, each part under its own licence."]
    for title, files in sections.items():
        parts.append(f"{rule}\n{title}\n{rule}")
        parts += (file.read_text(encoding="utf-8", errors="replace").rstrip() for file in files)
    return "\n\n".join(parts) + "\n"


def _licence_files(package: Distribution) -> list[Path]:
    if names := _SUPPLIED.get(package.name.lower().replace("-", "_")):
        return [_KEPT_HERE / name for name in names]
    files = [file for file in package.files or () if _LICENCE_FILE.match(file.as_posix())]
    if not files:
        raise SystemExit(f"{package.name} has no licence file. Add its text to {_KEPT_HERE}.")
    return [Path(file.locate()) for file in files]
