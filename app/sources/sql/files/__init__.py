"""A query over files: those that it names are loaded into a SQLite database in memory."""
