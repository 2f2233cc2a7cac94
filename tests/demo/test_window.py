import pygame
import pytest
from ecs_aircraft_demo.saves import Save
from ecs_aircraft_demo.window import Window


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


@pytest.mark.parametrize(
    ("desktops", "size"),
    [
        ([(1920, 1080)], (1280, 720)),
        ([(1366, 768)], (1161, 653)),
        ([(1024, 768)], (973, 547)),
        ([(1080, 1920)], (1026, 577)),
        ([(3840, 2160)], (2560, 1440)),
        ([(3840, 2160), (1366, 768)], (1161, 653)),
    ],
)
def test_a_new_window_fits_the_desktop(start_game, monkeypatch, desktops, size):
    monkeypatch.setattr("pygame.display.get_driver", lambda: "windows")
    monkeypatch.setattr("pygame.display.get_desktop_sizes", lambda: desktops)
    Window(full_screen=False)
    assert pygame.display.get_surface().get_size() == size


def test_text_input_is_turned_off_in_every_new_window(start_game, monkeypatch):
    # pygame cannot be asked whether it is on.
    sizes = []
    monkeypatch.setattr("pygame.key.stop_text_input", lambda: sizes.append(pygame.display.get_window_size()))
    Window(full_screen=False).set_full_screen(True)
    assert sizes == [(1280, 720), pygame.display.get_desktop_sizes()[0]]
