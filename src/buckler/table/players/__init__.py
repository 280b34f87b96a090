"""What the players may know of a fight, and the names by which they know it."""
