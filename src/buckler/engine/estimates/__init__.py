"""Best play where the fight is too large to solve: a value learned from simulated fights."""
