"""Q4: many fights on several threads, by whichever way their choices are made, and their report."""
