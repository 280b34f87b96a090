"""The SQLite file that keeps every fight and seat, and its migrations from older formats."""
