"""What lies over the world: instruments, prompts and menus."""
