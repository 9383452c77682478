"""The tray icon and windows: the only package that imports Qt."""

import builtins

import PySide6.QtCore  # noqa: F401

# PySide's import hook reads and keeps the source of every module imported after it, megabytes in
# all, for the sake of `from __feature__`, which this app does not use.
builtins.__import__ = vars(builtins).get("__orig_import__", builtins.__import__)
