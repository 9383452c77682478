"""All the guessing about a store's data. Only setup calls it; an upload follows the settings."""
