"""A stand-in for BuyerKiosk and a generated store, on loopback."""
