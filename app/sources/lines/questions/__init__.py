"""Lines that can be read, but whose meaning the settings have not given."""
