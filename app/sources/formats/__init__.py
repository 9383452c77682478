"""A file as sheets of rows: one module for each format, chosen by `suffixes`."""
