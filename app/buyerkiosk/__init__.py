"""Everything that uses the network: the HTTP client, the Ably listener, and monitor pings."""
