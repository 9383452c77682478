"""What the rows of sales and buys mean."""
