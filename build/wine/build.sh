#!/usr/bin/env bash
# What windows.cmd does, on Linux.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=build/wine/session.sh
. build/wine/session.sh
use_packages freeze
windows_python build/make.py
