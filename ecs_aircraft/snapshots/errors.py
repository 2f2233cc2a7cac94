"""The one error of snapshots."""


class SnapshotError(ValueError):
    """A snapshot cannot be saved, loaded or restored. The world and any earlier file are as they were."""
