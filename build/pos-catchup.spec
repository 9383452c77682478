# One folder, shared by the windowed program and the console one. make.py runs this.
import re
import sys
from pathlib import Path

root = Path(SPECPATH).parent
sys.path[:0] = [SPECPATH, str(root)]

from notices import notices

from app import __version__

# Qt's hooks bring every plugin that could be used, and the libraries that those need.
QT_KEPT = re.compile(
    r"(lib)?(Qt6(Core|Gui|Widgets|DBus|XcbQpa)|q(windows|modernwindowsstyle|ico|xcb|offscreen))\."
)
QT_OPTIONAL = re.compile(r"PySide6/(Qt/)?(plugins|translations)/|(.*/)?(lib)?Qt6|.*opengl32sw")
# Windows 10 has its own C runtime, and ignores a program's copy.
IN_WINDOWS = re.compile(r"api-ms-win-|ucrtbase\.", re.IGNORECASE)


def needed(entry):
    path = Path(entry[0])
    if QT_OPTIONAL.match(path.as_posix()):
        return bool(QT_KEPT.match(path.name))
    return not IN_WINDOWS.match(path.name)


def version_details(name, description):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")), 0)
    texts = {
        "FileDescription": description,
        "FileVersion": __version__,
        "InternalName": name,
        "OriginalFilename": f"{name}.exe",
        "ProductName": "POS Catchup",
        "ProductVersion": __version__,
    }
    # Both tables say "US English, Unicode".
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarStruct("Translation", [0x0409, 0x04B0])
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [info.StringFileInfo([table]), info.VarFileInfo([language])],
    )


def program(name, description, *, console):
    details = {}
    if sys.platform == "win32":
        details = {
            "icon": str(root / "resources/app.ico"),
            "version": version_details(name, description),
        }
    return EXE(
        modules, found.scripts, name=name, console=console, exclude_binaries=True, **details
    )


found = Analysis(
    [str(root / "build/launch.py")],
    pathex=[str(root)],
    datas=[(str(root / "resources"), "app/resources")],
    excludes=[
        "PySide6.QtNetwork",
        "_distutils_hack",
        "pkg_resources",
        "setuptools",
        "tkinter",
        "unittest",
    ],
)
binaries = list(filter(needed, found.binaries))
datas = list(filter(needed, found.datas))
modules = PYZ(found.pure)
folder = COLLECT(
    program("POSCatchup", "POS Catchup", console=False),
    program("pos-catchup", "POS Catchup commands", console=True),
    binaries,
    datas,
    name="POSCatchup",
)
sources = [source for _, source, _ in (*found.scripts, *found.pure, *binaries, *datas)]
Path(folder.name, "Third-party licences.txt").write_text(notices(sources), encoding="utf-8")
