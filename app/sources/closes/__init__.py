"""Daily closes: tables with a row for each day, and reports of names and values."""
