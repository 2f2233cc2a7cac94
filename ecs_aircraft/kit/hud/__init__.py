"""What is drawn over the world: text, instruments, messages, the minimap and markers.

Start at `canvas.py`, which everything here draws on. `instruments.py` has `Widget` and the dials.
"""
