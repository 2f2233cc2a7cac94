"""The simulation's random numbers."""

from random import Random


class RandomStreams:
    def __init__(self, seed: int | None) -> None:
        self.by_name = {"": Random(seed)}
        """The nameless stream seeds the others."""

    def get(self, name: str) -> Random:
        if name not in self.by_name:
            self.by_name[name] = Random(self.by_name[""].random())
        return self.by_name[name]

    def set_states(self, states: dict[str, tuple[object, ...]]) -> None:
        """Systems hold on to their streams, so each is changed in place. One that is not given starts afresh."""
        for name, state in states.items():
            self.by_name.setdefault(name, Random()).setstate(state)
        for name, stream in self.by_name.items():
            if name not in states:
                stream.seed(self.by_name[""].random())
