"""The rules of the game: pure, with no I/O, clock or randomness."""
