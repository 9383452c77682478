"""The HTTP client and the Ably listener."""
