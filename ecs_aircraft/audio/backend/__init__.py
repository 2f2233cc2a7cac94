"""Where a mix goes: pygame.mixer, a recording, or nowhere."""
