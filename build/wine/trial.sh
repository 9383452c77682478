#!/usr/bin/env bash
# Builds the installer under Wine, then installs, uses, upgrades and removes the app.
# With --no-build, tries the installer that is already in dist/.
set -euo pipefail
cd "$(dirname "$0")/../.."
case "$*" in
  "") build/wine/build.sh ;;
  --no-build) ;;
  *) echo "usage: $0 [--no-build]" >&2 && exit 2 ;;
esac

# The trial also upgrades the last release. Its installer is built once, unless one is put there.
released_commit=ceaf37a
released=dist/released/POSCatchup-Setup.exe
if [ ! -e "$released" ]; then
  rm -rf dist/released
  mkdir -p dist/released/source
  git archive "$released_commit" | tar -x -C dist/released/source
  dist/released/source/build/wine/build.sh
  mv dist/released/source/dist/POSCatchup-Setup-*.exe "$released"
  rm -rf dist/released/source
fi

# The practice server runs on this side.
uv venv -q --clear dist/trial/env
uv pip install -q --python dist/trial/env -c constraints.txt -r pyproject.toml --group dev
# shellcheck source=build/wine/session.sh
. build/wine/session.sh
PYTHONPATH=. dist/trial/env/bin/python -u build/wine/trial.py
