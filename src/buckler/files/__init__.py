"""Encounters in and out: YAML, CSV rosters and the bundled examples."""
