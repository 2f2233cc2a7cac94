import ctypes
import json
import sys
from types import SimpleNamespace

import esper
import pygame
import pytest
from blimp import BLIMP
from pygame.event import Event

import ecs_aircraft as air
from ecs_aircraft import kit


def piloted(sim, preset, *inputs, y_up=False, **start):
    sim.add_system(kit.PilotSystem(sim, *inputs, y_up=y_up), before=air.AutopilotSystem)
    planes = [sim.spawn(preset, (0, 9000 * player), **start) for player in range(len(inputs))]
    for player, plane in enumerate(planes):
        esper.add_component(plane, kit.Pilot(player))
    return planes


def controls(plane):
    return esper.component_for_entity(plane, air.Controls)


def pad_axis(instance, value):
    return Event(pygame.CONTROLLERAXISMOTION, instance_id=instance, axis=0, value=round(32767 * value))


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("preset", [air.presets.TRAINER, air.presets.HELICOPTER, BLIMP], ids=lambda p: p.name)
def test_the_right_key_turns_clockwise_on_the_screen(new_sim, key, preset, y_up):
    sim, hands = new_sim(units_per_meter=16), kit.Input()
    speed = 50 * (preset is air.presets.TRAINER)
    [plane] = piloted(sim, preset, hands, y_up=y_up, height=99, speed=speed, running=True)
    hands.update([key("right")])
    sim.advance(1)
    assert kit.Camera(sim, y_up=y_up).screen_angle(sim.drawn_pose(plane).angle) > 0.03


def test_a_tap_between_ticks_switches_the_engines_once(sim, key):
    hands = kit.Input()
    [twin] = piloted(sim, air.presets.TWIN, hands)
    for wanted in ("STARTING", "STOPPING"):
        hands.update([key("e"), key("e", down=False)])
        hands.update([])
        sim.advance(0.3)
        assert [engine.state.name for engine in sim.engines(twin)] == [wanted] * 2


def test_a_crash_disables_the_pilot_until_the_respawn(sim, key):
    hands = kit.Input()
    [plane] = piloted(sim, air.presets.HELICOPTER, hands, height=50, running=True)
    sim.advance(0.05)
    sim.crash(plane)
    hands.update([key("w"), key("e")])
    sim.advance(0.05)
    assert (esper.component_for_entity(plane, kit.Pilot).enabled, controls(plane).collective) == (False, 0)
    sim.respawn(plane)
    sim.advance(0.05)
    assert (controls(plane).collective, sim.engines(plane)[0].state) == (1, air.EngineState.RUNNING)


def test_a_flight_stick_pulls_back_to_climb_and_its_lever_sets_the_throttle(sim):
    hands = kit.Input({"throttle": ["stick lever 3"]})
    [plane] = piloted(sim, air.presets.TRAINER, hands, height=99, speed=50, running=True)
    moves = {0: 0.1, 1: 0.4, 3: 0.5}
    hands.update(
        Event(pygame.JOYAXISMOTION, instance_id=4, axis=axis, value=value) for axis, value in moves.items()
    )
    sim.advance(0.05)
    assert (controls(plane).roll, controls(plane).throttle) == (0, 0.25)
    assert controls(plane).pitch > 0.2


def test_two_players_share_a_keyboard_and_keep_their_own_pads(sim, key):
    first = kit.Input(device=0)
    second = kit.Input({"right": ["L", "pad LS Right"]}, device=1)
    planes = piloted(sim, air.presets.HELICOPTER, first, second, height=50, running=True)

    def yaws(*events):
        for hands in (first, second):
            hands.update(events)
        sim.advance(0.05)
        return [controls(plane).yaw for plane in planes]

    assert yaws(key("l")) == [0, 1]
    assert yaws(key("l", down=False), pad_axis(7, -1), pad_axis(9, 1)) == [-1, 1]
    assert yaws(Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=7)) == [0, 1]
    assert yaws(pad_axis(9, -1), pad_axis(12, 1)) == [1, -1]


def test_a_player_can_rebind_and_keep_the_bindings_as_json(key):
    hands = kit.Input({"fire": ["F"]})
    hands.update([key("q", character="a")])  # on a French keyboard
    hands.bindings["fire"] = [hands.last_pressed]
    later = kit.Input(json.loads(json.dumps(hands.bindings)))
    assert later.update([key("f"), key("q")]) == ["fire"]
    assert (later.pressed("fire"), later.held("fire"), dict(later.labels)["fire"]) == (True, True, "Q")
    later.update([key("q")])  # the key's repeat
    assert (later.pressed("fire"), later.held("fire")) == (False, True)


def test_labels_follow_the_device_in_use():
    hands = kit.Input()
    assert dict(hands.labels)["engine"] == "E"
    hands.update([pad_axis(0, 1)])
    assert dict(hands.labels)["engine"] == "X"


@pytest.mark.parametrize(
    ("bindings", "message"),
    [
        ({"fire": ["space"]}, "Did you mean 'Space'"),
        ({"fire": "F"}, "must be a list"),
        ([], "must be a dict"),
    ],
)
def test_a_mistake_in_the_bindings_is_named(bindings, message):
    with pytest.raises(ValueError, match=message):
        kit.Input(bindings)


def test_an_unknown_action_is_an_error():
    with pytest.raises(ValueError, match="no action 'fier'"):
        kit.Input().held("fier")


def test_pressing_a_key_does_not_reverse_a_stick_that_is_pulled_back(game, key):
    game.fly(plane := game.sim.spawn(air.presets.TRAINER, (0, 90), height=200, speed=50, running=True))
    for event in pygame.event.Event(pygame.JOYAXISMOTION, instance_id=7, axis=1, value=0.9), key("w"):
        pygame.event.post(event)
        game.update(0.05)
        assert esper.component_for_entity(plane, air.Controls).pitch > 0.5


def test_labels_follow_a_binding_that_is_changed_in_place():
    hands = kit.Input()
    assert dict(hands.labels)["brake"] == "Space"
    hands.bindings["brake"][0] = "Tab"
    assert dict(hands.labels)["brake"] == "Tab"


def test_a_mouse_button_is_bound_like_a_key():
    hands = kit.Input({"fire": ["pad A", "mouse Left"]})
    down, up = (
        Event(kind, button=pygame.BUTTON_LEFT) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
    )
    assert hands.update([Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_WHEELUP), down]) == ["fire"]
    assert (hands.last_pressed, dict(hands.labels)["fire"]) == ("mouse Left", "mouse Left")
    hands.update([])
    assert hands.held("fire")
    hands.update([up])
    assert not hands.held("fire")


def test_a_wingman_with_the_same_controls_flies_with_the_player(sim, key):
    hands = kit.Input()
    [player] = piloted(sim, air.presets.HELICOPTER, hands, height=50, running=True)
    wingman = sim.spawn(air.presets.HELICOPTER, (0, 100), height=50, running=True)
    esper.add_component(wingman, controls(player))
    hands.update([key("w")])
    sim.advance(1)
    assert sim.drawn_pose(wingman).height == sim.drawn_pose(player).height > 51


@pytest.mark.parametrize("time_scale", [1, pytest.param(8, marks=pytest.mark.soak)])
def test_in_the_air_only_a_hold_stops_the_engine(game, key, time_scale):
    [engine], game.sim.time_scale = game.sim.engines(game.camera.target), time_scale

    def hold(seconds):
        pygame.event.post(key("e"))
        for _ in range(round(seconds * 10)):
            game.update(0.1)
        pygame.event.post(key("e", down=False))
        game.update(0.1)
        return engine.state.name in ("STARTING", "RUNNING")

    game.sim.repose(game.camera.target, (0, 0), height=3000)
    assert [hold(seconds) for seconds in (0, 0.7, 0.7, 1.1, 1.5)] == [True, True, True, False, True]


def test_a_player_is_told_to_start_a_stopped_engine(game, monkeypatch):
    said = []
    monkeypatch.setattr(kit.Canvas, "label", lambda _, words, *__: said.append(words))
    for running in True, False:
        game.fly(game.sim.spawn(air.presets.TRAINER, (500, 90 * running), running=running))
        game.update(1 / 60)
        game.draw()
        assert ("Press [engine] to start the engine" in said) != running


def test_rebinding_swaps_a_key_that_is_in_use(key):
    hands = kit.Input({"fire": ["F", "pad A"], "bomb": []})
    assert (hands.rebind("fire", "E"), hands.rebind("bomb", "pad A")) == (["engine"], ["fire"])
    assert hands.update([key("e"), key("f")]) == ["fire", "engine"]
    assert (hands.bindings["fire"], hands.bindings["bomb"]) == (["E"], ["pad A"])


def test_giving_the_players_key_a_second_action_is_reported(key):
    hands = kit.Input({"fire": ["F"]})
    hands.update([key("e")])
    hands.bindings["fire"] = [hands.last_pressed]
    with pytest.warns(UserWarning, match="E now works engine and fire"):
        hands.update([])


def test_every_key_can_be_bound():
    hands = kit.Input({"fire": []})
    for scancode in range(4, 290):
        down, up = (Event(kind, key=0, scancode=scancode) for kind in (pygame.KEYDOWN, pygame.KEYUP))
        hands.update([down, up])
        hands.rebind("fire", hands.last_pressed)
        assert hands.update([down, up]) == ["fire"]


@pytest.fixture
def plug(monkeypatch):
    """Plugs in one of SDL's virtual joysticks, and returns a function that moves its first axis."""
    if sys.platform != "linux":
        pytest.skip("It finds SDL through pygame's own library")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    sdl = ctypes.CDLL(pygame.joystick.__file__)
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p

    def plug(update):
        device = ctypes.c_void_p(sdl.SDL_JoystickOpen(sdl.SDL_JoystickAttachVirtual(0, 3, 0, 0)))

        def move(*values):
            for value in values:
                sdl.SDL_JoystickSetVirtualAxis(device, 0, ctypes.c_int16(round(32767 * value)))
                update()

        return move

    return plug


def test_pedals_and_levers_do_not_steer_but_a_stick_that_was_held_over_does(monkeypatch, plug):
    monkeypatch.setattr("ecs_aircraft.kit.input.centring.time", SimpleNamespace(monotonic=lambda: now))
    now, hands = 1.0, kit.Input()

    def update():
        hands.update(pygame.event.get())

    def steering(move, *values):
        move(*values)
        return round(hands.axis("left", "right"))

    assert steering(plug(update), -1, 0, 1, 0, -1) == 0  # a toe brake, pressed right down and let go
    assert steering(plug(update), 0.7, 0.9) == 0  # a throttle
    assert steering(stick := plug(update), 1, 0) == 0
    now += 1
    assert steering(stick, 1) == 1


@pytest.mark.parametrize("rest", [-1, 1])
def test_a_toe_brake_is_off_at_whichever_end_it_rests(plug, rest):
    hands, readings = kit.Input({"brake": ["stick pedal 0"]}), []
    move = plug(lambda: hands.update(pygame.event.get()))
    for value in rest, -rest, 0.9 * rest:
        move(value)
        readings.append(hands.value("brake"))
    assert readings == pytest.approx([0, 1, 0], abs=0.01)


@pytest.mark.parametrize(
    ("label", "action", "name"),
    [("Brake", "brake", "stick pedal 0"), ("Throttle lever", "throttle", "stick lever 0")],
)
def test_the_options_can_bind_an_axis_that_rests_at_one_end(plug, game, label, action, name):
    move = plug(lambda: game.update(1 / 60))
    move(-1)
    game.options.open()
    for each in "Flight stick", label:
        next(item for item in game.menus[-1].items if item.label == each).choose()
    move(-0.5, 1)
    assert name in game.input.bindings[action]
