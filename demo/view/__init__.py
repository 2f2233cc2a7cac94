"""Draws the world. Nothing here changes it."""
