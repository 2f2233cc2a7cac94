"""Menus, worked by keys, gamepad or mouse, and the ready options screen.

Start at `menu.py`: a `Menu` is a list of `Item`s. `stack.py` keeps the open menus and gives them input.
`standard.py` has the title, pause and game over menus. `options.py` is the options screen, `rebinding.py` its lists
of controls, and `settings.py` what the player chose there.
"""
