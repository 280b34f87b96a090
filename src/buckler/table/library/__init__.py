"""The parties and creatures that last from one fight to the next."""
