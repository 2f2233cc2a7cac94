"""The framework under the systems: the frame loop, schedule, events and tables. It knows nothing of aircraft."""
