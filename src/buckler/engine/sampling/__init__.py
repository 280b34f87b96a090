"""The loops that play fights with seeded dice, and what they count."""
