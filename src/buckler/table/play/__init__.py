"""Playing a scene on: the order of turns, the dice, and each attack in words."""
