"""The Needs attention page: a card for each problem or question."""
