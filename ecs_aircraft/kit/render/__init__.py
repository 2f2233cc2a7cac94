"""Draws the world. Start at `renderer.py`, which lists the layers from back to front.

`ground/`, `solids/` and `aircraft/` draw the three large layers, and `hazards/` marks what is too high to fly over.
`airfields/` draws runways, taxiways and stands. `effects.py` turns events into particles, `appearance.py` has the
`Appearance` component and sprites, and `outlines.py` turns pymunk's shapes into polygons.

Drawing is in software, so much of it is cached. Add a cache only if it saves a tenth of a frame, and choose it
by what the result depends on:

| It depends on | Use | Example |
|---|---|---|
| a few arguments, rounded so that they repeat | `functools.lru_cache` | text, puffs, rotated sprites |
| the components in one table | `Table.cached` | which aircraft are wrecks |
| more of the world | keep a key of all of that, and rebuild when it differs | `terrain_key`, `BlockFinder` |
| only a place on the ground | `ChunkedPicture` | grass, hills, a map's tiles |

One cache may show a stale picture: `aircraft/cached_pictures.py`, which states its limit.
"""
