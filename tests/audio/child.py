"""Runs a script in a process of its own, for what could hang or crash the interpreter."""

import os
import subprocess
import sys
from pathlib import Path


def run_script(script, **environment):
    """Return what the script wrote to stderr. It must end well."""
    environment = {
        "SDL_AUDIODRIVER": "dummy",
        "SDL_VIDEODRIVER": "dummy",
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")]),
        "OPENBLAS_NUM_THREADS": "1",
    } | environment
    command = [sys.executable, "-X", "faulthandler", "-c", script]
    child = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)
    assert child.returncode == 0, child.stderr
    assert "Traceback" not in child.stderr
    assert "Exception ignored" not in child.stderr
    return child.stderr
