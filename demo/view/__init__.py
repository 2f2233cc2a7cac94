"""Draws the world. Nothing here changes it, except that the listener goes with the camera."""
