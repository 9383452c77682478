"""Settings, keys, logs and the other things that the operating system provides."""
