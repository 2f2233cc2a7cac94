"""Island Tower: get the flights between three airfields, round the storms. Run it with `python game.py`."""

from pathlib import Path

import esper
from flights import Airline, Flight

import ecs_aircraft as air
from ecs_aircraft import kit

SHIFT = 40  # minutes
KEYS = {"faster": ["2"], "slower": ["1"], "take_over": ["Enter"]}
HELP = "Click to clear a flight    Drag from it to steer    [take_over] fly it    [slower][faster] time"
TOWNS = {"Alder": (255, 150, 200), "Brae": (130, 225, 255), "Cove": (190, 245, 130)}

sim = air.install(tick_rate=30)
sim.get_system(air.AutopilotSystem).run_every = 0.2  # so that fast forward is cheap
level = air.load_level(Path(__file__).parent / "map.tmx", sim)
sim.add_system(airline := Airline(sim, level))
esper.create_entity(air.Wind((5, 1), gust=1.5))
for place in (5200, 2500), (6300, 5200), (11000, 3700):
    esper.create_entity(air.LocalWind(place, radius=750, velocity=(4, -3)))

game = kit.Game(sim, "Island Tower", level=level, bindings=KEYS)
game.map.show(level.bounds)
sim.time_scale, selected, start = 4, None, sim.snapshot()
sim.on(air.Arrived, lambda event: game.say(f"Arrived! You have ${airline.money}"))
sim.on(air.Crashed, lambda event: game.say("A crash! That is a heavy fine"))
sim.on(air.WentAround, lambda event: game.say(f"Going around: {event.reason}"))
sim.on(air.DestinationRefused, lambda event: game.say(f"Unable: {event.reason}"))


def take_over(plane):
    """Fly an aircraft yourself. With None, give it back to its autopilot and return to the map."""
    for each, pilot in esper.get_component(air.Autopilot):
        pilot.enabled = each != plane
    game.fly(plane)
    sim.time_scale = 1 if plane else 4
    if not plane:
        game.map.show(level.bounds)


def restart():
    sim.restore(start)
    airline.money = airline.next_flight = 0
    take_over(None)


def control(plane, flight, pilot, altitude, rigid):
    """Give one flight the player's orders, and draw it."""
    clearance = "cleared_to_take_off" if altitude.grounded else "cleared_to_land"
    is_clicked = game.map.click and game.map.click.entity == plane
    if (drag := game.map.drag) and drag.entity == plane and not altitude.grounded:
        game.overlay.line([plane, *drag.points])
        if drag.done:
            pilot.destination, pilot.clearance, pilot.speed = None, 60, max(rigid.body.velocity.length, 50)
            pilot.route = [(x, y, max(altitude.height, 200)) for x, y in drag.points]
    color = "tomato" if flight.in_storm else TOWNS.get(flight.town, "white")
    if pilot.route:
        game.overlay.route([plane, *pilot.route], color)
    is_waiting = pilot.phase in (air.Phase.HOLD_SHORT, air.Phase.HOLDING, air.Phase.STARTING)
    if is_waiting and not getattr(pilot, clearance):
        button = game.overlay.label("Take off?" if altitude.grounded else "Land?", plane, "gold")
        button.inflate_ip(0, 2.5 * button.height)  # up over the aircraft, which a queue may hide
        is_clicked = is_clicked or (game.map.click and button.collidepoint(game.map.pixel))
    elif not altitude.grounded or game.camera.zoom > 1:
        words = f"{flight.town} ${flight.fare:.0f}" + (" OK" if pilot.cleared_to_land else "")
        game.overlay.label(words, plane, color, size=11)
    if is_clicked:
        setattr(pilot, clearance, True)
    if plane == selected and game.camera.is_map:
        game.overlay.ring(plane, 16 / game.camera.zoom)


game.show_title(kit.Item("Play", restart), text="Fares fall with time, and fast under a dark storm.")
for _ in game.frames():
    for _, storm in esper.get_component(air.LocalWind):
        game.overlay.ring(storm.position, storm.radius, (44, 48, 66), fill=0.6)
    for runway in level.find("runway"):
        game.overlay.label(runway.layer, runway.centre - (0, 500), TOWNS.get(runway.layer, "white"))
    if (pointed := game.map.click or game.map.drag) and esper.has_component(pointed.entity or 0, Flight):
        selected = pointed.entity
    selected = selected if selected and esper.entity_exists(selected) else None
    if game.input.pressed("take_over") or not (selected or game.camera.is_map):
        take_over(selected if game.camera.is_map else None)
    for plane, parts in esper.get_components(Flight, air.Autopilot, air.Altitude, air.RigidBody):
        control(plane, *parts)
    steps = game.input.pressed("faster") - game.input.pressed("slower")
    sim.time_scale = min(max(sim.time_scale * 2**steps, 1), 8)
    minutes = max(SHIFT - sim.time / 60, 0)
    game.canvas.label(f"${airline.money}    {minutes:.0f} min left    ×{sim.time_scale:g}", (140, 36), 17)
    game.canvas.label(HELP if game.camera.is_map else "[take_over] back to the tower", (760, 690), 14)
    if minutes == 0:
        game.game_over(f"You earned ${airline.money}")
