"""The rules of the game. Nothing here draws or imports pygame."""
