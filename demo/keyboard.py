"""Names the keys that the game uses, whatever the keyboard layout.

A letter key is known by its place, and named for the letter that a US keyboard has there. So "W" is always
the key above "S", though a French keyboard calls it Z and a Russian one Ц.
"""

from itertools import chain

import pygame

# Pairs of a key's name and what to print for it. A tuple, because drawn text is cached by it.
Labels = tuple[tuple[str, str], ...]

LETTER_KEYS = {
    pygame.KSCAN_W: "W",
    pygame.KSCAN_A: "A",
    pygame.KSCAN_S: "S",
    pygame.KSCAN_D: "D",
    pygame.KSCAN_E: "E",
    pygame.KSCAN_R: "R",
    pygame.KSCAN_C: "C",
}
# These go by meaning, so that a player who has moved Esc to Caps Lock finds it there.
OTHER_KEYS = {
    pygame.K_UP: "Up",
    pygame.K_DOWN: "Down",
    pygame.K_LEFT: "Left",
    pygame.K_RIGHT: "Right",
    pygame.K_SPACE: "Space",
    pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter",
    pygame.K_ESCAPE: "Esc",
    pygame.K_F3: "F3",
    pygame.K_F11: "F11",
}
# What pygame's font can draw: Latin, Greek and Cyrillic. Keyboards for other scripts also bear the US letters.
DRAWABLE = (range(0x21, 0x7F), range(0xA1, 0x180), range(0x3AC, 0x3CF), range(0x430, 0x460))
SCANCODE_COUNT = 512


def name_of(event: pygame.event.Event) -> str:
    """The name of a key event's key, or "" for one that the game does not use."""
    return OTHER_KEYS.get(event.key) or LETTER_KEYS.get(event.scancode, "")


def labels() -> Labels:
    """What the current layout prints on each key."""
    letters = {name: name for name in LETTER_KEYS.values()}
    for scancode, character in layout().items():
        if scancode in LETTER_KEYS:
            # Some letters have no capital of their own: ς would become Σ, which is another key.
            capital = character.upper()
            letters[LETTER_KEYS[scancode]] = capital if capital.lower() == character else character
    return (*letters.items(), ("Back", "Esc"))


def layout() -> dict[int, str]:
    """The character at each scancode, where it is one that can be drawn."""
    # pygame has no call for this. The tuple that get_pressed() returns turns a key code into a scancode
    # through the layout, so one that holds the scancodes themselves gives the mapping.
    scancodes = pygame.key.ScancodeWrapper(range(SCANCODE_COUNT))  # type: ignore[arg-type]
    return {scancodes[code]: chr(code) for code in chain(*DRAWABLE)}
