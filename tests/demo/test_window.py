import pygame
import pytest
from ecs_aircraft_demo.saves import Save


@pytest.mark.parametrize(("key", "mod"), [("f11", 0), ("return", pygame.KMOD_LALT)])
def test_full_screen_comes_back_to_the_window_that_it_left(bare_player, save_path, key, mod):
    def toggle():
        bare_player.hold(key, mod=mod)
        bare_player.release(key)
        return pygame.display.get_surface().get_size()

    assert toggle() == pygame.display.get_desktop_sizes()[0]
    assert Save(save_path).settings.full_screen
    assert toggle() == (1280, 720)
    assert len(bare_player.app.menus) == 1


def test_holding_the_full_screen_key_toggles_once(bare_player):
    bare_player.hold("f11")
    bare_player.hold("f11")  # The key's repeat, as the new window sees it.
    assert bare_player.app.save.settings.full_screen
