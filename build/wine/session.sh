# shellcheck shell=bash
# Source this, from the project's folder, to get a new Windows profile on a screen of its own.
# Both end with the shell.

# shellcheck source=build/wine/tools.sh
. build/wine/tools.sh

session=$(mktemp -d)
export WINEPREFIX=$session/prefix
mkfifo "$session/display"
Xvfb ${WINE_DISPLAY:+"$WINE_DISPLAY"} -displayfd 3 -screen 0 1280x900x24 -nolisten tcp \
  3>"$session/display" >/dev/null 2>&1 &
screen=$!
trap 'wineserver -k || true; kill "$screen"; rm -rf "$session"' EXIT
DISPLAY=:$(head -n 1 "$session/display")
export DISPLAY
# A crash would otherwise wait for a click.
WINEDLLOVERRIDES+=";winedbg.exe="
# Wine's services would otherwise restart for each program, and hold that program's output open.
mkdir -p "$WINEPREFIX/drive_c/windows/system32"
wineserver --persistent
wine wineboot --init </dev/null >"$session/boot.log" 2>&1 || { cat "$session/boot.log"; exit 1; }

# Makes the Windows Python's packages the project's, with one of its groups.
use_packages() {
  uv pip install -q --exact --target "${WINDOWS_PYTHON%/*}/Lib/site-packages" \
    --python-platform x86_64-pc-windows-msvc --python-version 3.12 --only-binary :all: \
    -c constraints.txt -r pyproject.toml --group "$1"
}

# Under Wine, Python takes a pipe for its streams, but not a file.
windows_python() {
  wine "$WINDOWS_PYTHON" "$@" </dev/null 2>&1 | cat
}
