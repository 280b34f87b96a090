"""Who chooses when no person does."""
