"""A fight in progress: its actions, its log, undo, and the store that keeps them."""
