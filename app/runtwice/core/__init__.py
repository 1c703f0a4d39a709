"""The rules of the game and of the room. Pure: no files, clock, Qt or SQL."""
