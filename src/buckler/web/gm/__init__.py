"""The game master's pages and dialogs."""
