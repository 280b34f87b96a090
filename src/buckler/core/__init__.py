"""What every game and engine shares: dice, sheets, a fight's position and its turns."""
