"""The questions that have exact answers: odds, the stand and the solved fight."""
