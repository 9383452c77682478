"""POS Catchup sends a store's missing days to BuyerKiosk."""

__version__ = "0.2.0"
