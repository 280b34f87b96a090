"""Programs that keep the manual true: its reference tables, and its pictures."""
