"""A query as a source."""
