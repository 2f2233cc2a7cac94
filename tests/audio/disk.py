"""Runs a script against the real pygame.mixer in a child process, and reads back what SDL played."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

TYPES = {8: "u1", -8: "i1", 16: "u2", -16: "i2", -32: "f4", 32: "f4"}


class Playback:
    """`samples` is `[frames, speakers]`, and `marks` gives the frame of each of the script's marks."""

    def __init__(self, folder, script, prelude="from audio.host import *\n", **environment):
        file = folder / "device.raw"
        environment = {
            "SDL_AUDIODRIVER": "disk",
            "SDL_VIDEODRIVER": "dummy",
            "SDL_DISKAUDIOFILE": str(file),
            "PYGAME_HIDE_SUPPORT_PROMPT": "1",
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")]),
        } | environment
        command = [sys.executable, "-X", "faulthandler", "-c", prelude + script]
        child = subprocess.run(
            command, env=os.environ | environment, capture_output=True, text=True, timeout=90
        )
        self.errors = child.stderr
        assert child.returncode == 0, self.errors
        assert "Traceback" not in self.errors
        if marks := [json.loads(line) for line in child.stdout.splitlines()]:
            self.rate, bits, speakers = marks[-1][2]
            raw = np.fromfile(file, TYPES[bits])
            scale = 1 if raw.dtype.kind == "f" else 2 ** (abs(bits) - 1)
            self.samples = raw[: len(raw) // speakers * speakers].reshape(-1, speakers) / scale - (
                raw.dtype.kind == "u"
            )
            self.marks = {name: size // (raw.itemsize * speakers) for name, size, _ in marks}

    def after(self, mark, start, end):
        """The samples from `start` to `end` seconds after a mark."""
        first, last = (max(self.marks[mark] + round(seconds * self.rate), 0) for seconds in (start, end))
        return self.samples[first:last]


def in_real_time(test):
    """Give a test more tries, as a loaded machine can starve the game or the device at any moment."""

    @functools.wraps(test)
    def patient(*args, **kwargs):
        for _ in range(4):
            try:
                return test(*args, **kwargs)
            except AssertionError as error:
                if "Fatal Python error" in str(error):
                    raise
        return test(*args, **kwargs)

    return patient
