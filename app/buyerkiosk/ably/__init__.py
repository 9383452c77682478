"""Hearing BuyerKiosk's requests over Ably."""
