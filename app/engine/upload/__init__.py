"""Taking due jobs from the journal to the server."""
