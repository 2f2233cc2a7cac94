"""The base class of systems, ours and a game's alike."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import esper

if TYPE_CHECKING:
    from ..simulation import Simulation


class System(esper.Processor):
    """An `esper.Processor` that a `Simulation` runs in a fixed order. Add one with `sim.add_system`."""

    tables_only: ClassVar[bool] = False
    """Set it to promise that the system changes fields and bodies only through `sim` and its arrays, and adds nothing.

    Nothing then has to be read again after it has run. A subclass does not inherit the promise.
    """

    run_every: float = 0.0
    """Set it to run in only some ticks: once in so many simulated seconds, rounded to whole ticks, which is then its
    `dt`. It suits rules and pilots. It does nothing for a system that runs once a frame.
    """

    def __init__(self, sim: Simulation) -> None:
        self.sim = sim
        """The simulation that it runs in."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.tables_only = vars(cls).get("tables_only", False)

    def process(self, dt: float) -> None:
        """Do the system's work for one tick, or one frame, of `dt` seconds."""
        raise NotImplementedError(f"{type(self).__name__} needs a process(self, dt) method")

    def on_impacts(self) -> None:
        """Called in every tick once `RigidBody.impacts` is filled, for a system that runs once a frame."""

    def snapshot_state(self) -> object:
        """Return a copy of whatever the system keeps outside components, for a snapshot to hold."""
        return None

    def on_restore(self, state: Any) -> None:
        """Called after `sim.restore`, with what `snapshot_state` returned, or with None if the system is newer."""

    def stop(self) -> None:
        """Called when the system is removed or replaced. Stop its sounds here."""

    @property
    def priority(self) -> int:
        """Not used: the simulation orders its systems."""
        return 0

    @priority.setter
    def priority(self, _: int) -> None:
        # esper.add_processor sets this before it does anything else.
        name = type(self).__name__
        raise TypeError(
            f"{name} runs inside the simulation: use sim.add_system({name}(sim)), not esper.add_processor"
        )
