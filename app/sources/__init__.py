"""Files and databases, read as one day's lines or close."""
