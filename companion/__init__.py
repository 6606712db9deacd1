"""An unofficial companion for the card game "Don't Wake Up Cthulhu!"."""
