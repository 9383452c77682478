#!/usr/bin/env bash
# Freezes the Windows spec for Linux and runs the demo from it, which shows up a missing import.
set -euo pipefail
cd "$(dirname "$0")/.."
uv venv -q --clear dist/linux/env
uv pip install -q --python dist/linux/env -c constraints.txt -r pyproject.toml --group freeze
dist/linux/env/bin/python build/make.py
