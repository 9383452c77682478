"""The tray icon and windows: the only package that imports Qt."""
