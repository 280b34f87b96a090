"""A stored fight, looked back on: its record for the review, its replay, and copies to play on."""
