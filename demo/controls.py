"""The game's own actions, beside the kit's flying controls, and which keys the player may change."""

from ecs_aircraft import kit

# One key may work several actions. The first of them that means anything just then is carried out.
BINDINGS: kit.Bindings = kit.default_bindings() | {
    "menu_up": ["Up", "pad Up", "pad LS Up", "stick hat Up"],
    "menu_down": ["Down", "pad Down", "pad LS Down", "stick hat Down"],
    "menu_left": ["Left", "pad Left", "pad LS Left", "stick hat Left"],
    "menu_right": ["Right", "pad Right", "pad LS Right", "stick hat Right"],
    "accept": ["Enter", "pad A", "stick button 0"],
    "cancel": ["Esc", "pad B", "stick button 1"],
    "pause": ["Esc", "pad Start", "stick button 3"],
    "restart": ["R", "pad Select"],
    "cockpit": ["C", "pad Y"],
    "next_call": ["Tab", "pad A", "stick button 0"],
    "inspect": ["F3", "pad R3"],
    "full_screen": ["F11"],
}
# The actions whose key can be changed. Those of the menus cannot, so the player can always get back to this list.
NAMES = {
    "more": "More throttle; rise",
    "less": "Less throttle; sink",
    "forward": "Climb; go forward",
    "back": "Dive; go back",
    "left": "Turn left",
    "right": "Turn right",
    "slide_left": "Left rudder; slide left",
    "slide_right": "Right rudder; slide right",
    "brake": "Brake; winch and refuel",
    "next_call": "Next stop",
    "engine": "Engine",
    "cockpit": "Cockpit sound",
    "restart": "Restart (hold)",
}
RESERVED = {"Esc": "pausing", "Enter": "the menus", "F3": "the inspector", "F11": "full screen"}

Keys = dict[str, str]
"""One key for each action in `NAMES`, and no key twice."""


def default_keys() -> Keys:
    return {action: BINDINGS[action][0] for action in NAMES}


def rebind(keys: Keys, action: str, key: str) -> str | None:
    """Give a key to an action. Any other action that had the key gets this one's old key, and is returned."""
    kit.check_bindings({action: [key]})
    if key in RESERVED:
        raise ValueError(f"{key} is kept for {RESERVED[key]}")
    if " " in key:
        raise ValueError(f"{key} is not on the keyboard")
    other = next((each for each in keys if keys[each] == key and each != action), None)
    if other:
        keys[other] = keys[action]
    keys[action] = key
    return other


def bindings(keys: Keys) -> kit.Bindings:
    """The player's keys, with the usual gamepad and flight stick."""
    return BINDINGS | {action: [key, *BINDINGS[action][1:]] for action, key in keys.items()}
