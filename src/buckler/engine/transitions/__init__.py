"""One store of what the rules answered, for every engine."""
