"""Preparing a fight: its forecast, and fitting it to the party."""
