"""The replay, and the screen that follows it."""

import numpy as np
import pytest
from pymunk import Vec2d

import ecs_aircraft as air

RATE = 44100


def dive_into_the_ground(player, seconds):
    app = player.app
    app.fly(app.free_flights[0])
    plane = app.flight.aircraft
    plane.controls.throttle = 1
    app.world.sim.repose(plane.entity, (0, 0), height=12, speed=58)
    app.retry(lambda: None)
    player.wait(seconds)
    player.hold("down")
    plane.altitude.climb_rate = -20
    while not app.flight.outcome:
        app.update(0.1)
    player.release("down")


def test_a_replay_follows_a_crash_can_be_skipped_and_changes_nothing(bare_player, save_path):
    player, app = bare_player, bare_player.app
    dive_into_the_ground(player, 0.5)
    outcome, plane = app.flight.outcome, app.flight.aircraft
    while not app.replay:
        app.update(0.1)
    player.wait(0.2)
    assert not plane.crashed
    player.press("return")
    assert (app.replay, app.menus[-1].title, plane.crashed) == (None, outcome.title, True)

    before = app.world.sim.time, plane.position, list(app.tape.track)
    app.watch_replay()
    crashes = []
    app.world.sim.on(air.Crashed, crashes.append)
    while app.replay:
        app.update(0.1)
    assert len(crashes) == 1
    assert (app.world.sim.time, plane.position, app.tape.track) == before
    assert (app.flight.outcome, save_path.exists()) == (outcome, False)


def pitch_ratio(before, after):
    """The stretch of the frequency axis that best lays one spectrum over the other."""
    frequencies = np.geomspace(60, 1500, 3000)
    spectra = []
    for samples in before, after:
        spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 8 * RATE))
        spectra.append(np.interp(frequencies, np.arange(len(spectrum)) / 8, spectrum))
    match = np.correlate(*(each - each.mean() for each in spectra), "full")
    return (frequencies[1] / frequencies[0]) ** (match.argmax() - len(frequencies) + 1)


@pytest.mark.soak
def test_the_engine_drops_in_pitch_as_it_passes_the_spectator(bare_player):
    player, app = bare_player, bare_player.app
    dive_into_the_ground(player, 9)
    while not app.replay:
        app.update(0.1)
    plane, heard = app.flight.aircraft, []
    for metres in -130, 50:
        while plane.position.x - app.replay.spectator.x < metres:
            app.update(1 / 30)
        player.audio.clear()
        for _ in range(6):
            app.update(1 / 30)
        way = Vec2d(*app.replay.spectator) - plane.position
        closing = plane.body.velocity.dot(way) / np.hypot(abs(way), plane.height)
        for _ in range(6):
            app.update(1 / 30)
        heard.append((player.audio.samples("Engine").sum(axis=1), 343.3 / (343.3 - closing)))
    (coming, higher), (going, lower) = heard
    assert pitch_ratio(coming, going) == pytest.approx(higher / lower, rel=0.02)
    assert higher / lower > 1.3


@pytest.mark.soak
def test_a_failure_and_the_pause_menu_offer_retries_and_the_track_goes_back_too(start_game):
    player = start_game(autoplay=True)
    app = player.app
    app.fly(next(mission for mission in app.missions if mission.key == "engine-out"))
    while not app.flight.retries():
        app.update(0.2)
    label = app.flight.retries()[0][0]
    player.wait(3)
    points = len(app.tape.track)
    player.press("escape")
    assert label in [item.label for item in app.menus[-1].items]
    player.press("escape")
    app.world.sim.crash(app.flight.aircraft.entity)
    player.wait(0.2)
    player.press("return")
    player.click(label)
    assert (app.flight.outcome, app.flight.aircraft.crashed, app.menus) == (None, False, [])
    assert len(app.tape.track) < points - 3
