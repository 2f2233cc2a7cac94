"""PyInstaller hooks for the library and the demo. PyInstaller finds them through an entry point."""

from pathlib import Path


def hook_dirs() -> list[str]:
    """The folders that hold the hooks."""
    return [str(Path(__file__).parent)]
