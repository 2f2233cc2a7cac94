"""The shift, the main game: its rules, its advice to the player and its saves. It draws nothing."""
