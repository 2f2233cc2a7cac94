"""Island Rescue: the demo game of ecs-aircraft, built on its public names only."""
