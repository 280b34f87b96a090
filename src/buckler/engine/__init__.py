"""The four questions (odds, stand, solve, simulate) and the narrated fight, for any game."""
