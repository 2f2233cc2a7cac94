"""What pymunk lacks: contact capture, sweeps, height separation, zones and array access."""
