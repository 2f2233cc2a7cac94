"""Draws every body that is not an aircraft as a block: buildings, walls, decks and crates.

Start at `solids.py`, which draws the blocks that `blocks.py` finds in the space. `pieces.py` cuts them
into convex pieces.
"""
