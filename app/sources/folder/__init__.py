"""A file or a folder of exports as a source: which file holds which day."""
