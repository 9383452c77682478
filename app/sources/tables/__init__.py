"""A sheet as a table: its header, and the values and dates in its cells."""
