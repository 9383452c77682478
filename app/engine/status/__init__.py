"""How things stand, and what needs a person."""
