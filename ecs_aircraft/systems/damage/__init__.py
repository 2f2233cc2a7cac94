"""Crashes and respawns: `system` decides when they happen, and `lifecycle` carries them out."""

from .system import DamageSystem

__all__ = ["DamageSystem"]
