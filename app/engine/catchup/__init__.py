"""Finding days to send that nobody asked for."""
