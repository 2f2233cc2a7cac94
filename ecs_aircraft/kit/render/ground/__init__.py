"""Draws everything that lies flat.

Start at `ground.py`, which paints grass and water on a `Patch`, with `hills.py` and a Tiled map's `map_art.py` over
them. `chunks.py` caches that painting in square chunks. `chunk_grid.py` says which chunks are needed, and
`chunk_views.py` puts them on the screen. `perspective.py` gives the camera heights above the ground.
"""
