"""Snapshots. `world_state` takes and restores them in memory; `encoding`, `decoding` and `file` store them."""

from .errors import SnapshotError
from .snapshot import Snapshot
from .world_state import Snapshots

__all__ = ["Snapshot", "SnapshotError", "Snapshots"]
