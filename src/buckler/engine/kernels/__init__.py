"""What the compiled engines share: their tables, their turns and their compiler."""
