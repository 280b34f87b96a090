"""The turn machine over a store's numbers, by which every engine moves a fight on."""
