"""The game's own actions, beside the kit's flying controls."""

from ecs_aircraft import kit

# One key may work several actions. The first of them that means anything just then is carried out.
BINDINGS: kit.Bindings = {
    "menu_up": ["Up", "pad Up", "pad LS Up", "stick hat Up"],
    "menu_down": ["Down", "pad Down", "pad LS Down", "stick hat Down"],
    "menu_left": ["Left", "pad Left", "pad LS Left", "stick hat Left"],
    "menu_right": ["Right", "pad Right", "pad LS Right", "stick hat Right"],
    "accept": ["Enter", "pad A", "stick button 0"],
    "cancel": ["Esc", "pad B", "stick button 1"],
    "pause": ["Esc", "pad Start", "stick button 3"],
    "restart": ["R", "pad Select"],
    "cockpit": ["C", "pad Y"],
    "inspect": ["F3", "pad R3"],
    "full_screen": ["F11"],
}
