"""Seats, from which players make their own moves: what each is shown, and what it may do."""
