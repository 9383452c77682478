"""The app's own SQLite file. No code outside this package sees its connection or SQL."""
