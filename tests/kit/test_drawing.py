import esper
import numpy as np
import pygame
import pymunk
import pytest
from blimp import BLIMP
from PIL import Image

import ecs_aircraft as air
from ecs_aircraft import kit

PINK, SIZE = (250, 0, 200), (480, 270)
PRESETS = [
    getattr(air.presets, name) for name in ("TRAINER", "TWIN", "JET", "HELICOPTER", "TURBINE_HELICOPTER")
]


class View:
    def __init__(self, sim, level=None, y_up=False, at=(0, 0)):
        self.camera, self.screen = kit.Camera(sim, y_up=y_up), pygame.Surface(SIZE, 0, 32)
        self.camera.resize(SIZE)
        self.camera.follow(air.Pose(at, 0, 20))
        self.renderer = kit.Renderer(self.camera, level)

    def picture(self):
        self.camera.update(1 / 60)
        self.renderer.update(1 / 60)
        self.renderer.draw(self.screen)
        return pygame.surfarray.array3d(self.screen).astype(int)

    def color_at(self, position, height=0):
        return tuple(self.picture()[self.camera.to_screen(position, height).int_tuple])


def changed(before, after):
    return int((np.abs(before - after).max(axis=2) > 30).sum())


def block(position, size, *components):
    body = pymunk.Body(100, 1e6)
    body.position = position
    return esper.create_entity(
        air.RigidBody(body, {pymunk.Poly.create_box(body, (size, size)): ""}), *components
    )


def lake(sim, centre, radius):
    shapes = [pymunk.Circle(sim.space.static_body, radius, centre)]
    return esper.create_entity(air.BoundaryZone(shapes, air.ZoneType.WATER))


def pink():
    picture = pygame.Surface((8, 8))
    picture.fill(PINK)
    return picture


def test_the_same_world_looks_the_same_with_y_up_and_in_other_units(new_sim):
    pictures = []
    for scale, flip in ((1, 1), (32, -1)):
        sim = new_sim(units_per_meter=scale)
        y, x = np.mgrid[-20:21, -20:21] * 10.0
        hill = 50 * np.exp(-((x - 90) ** 2 + (y * flip + 50) ** 2) / 2000)
        esper.create_entity(air.Terrain((hill - 2).clip(0), (-200 * scale,) * 2, 10 * scale))
        lake(sim, (-80 * scale, 40 * scale * flip), 30 * scale)
        block((40 * scale, 30 * scale * flip), 16 * scale, air.Obstacle(25))
        sim.spawn(air.presets.JET, (-30 * scale, -30 * scale * flip), 0.7 * flip, height=15, speed=60)
        sim.advance(0.1)
        pictures.append(View(sim, y_up=flip < 0).picture())
    assert changed(*pictures) < changed(pictures[0], pictures[0][:, ::-1]) / 30


def test_each_preset_and_a_games_own_model_has_a_look_of_its_own(sim):
    view = View(sim)
    pictures = [view.picture()]
    for preset in (*PRESETS, BLIMP):
        plane = sim.spawn(preset, (0, 0), height=20)
        picture = view.picture()
        assert min(changed(picture, other) for other in pictures) > 25, preset.name
        pictures.append(picture)
        esper.delete_entity(plane, immediate=True)
    assert changed(view.picture(), pictures[0]) == 0


def test_ropes_and_projectiles_are_drawn(sim):
    view = View(sim)
    carrier, load = sim.spawn(air.presets.HELICOPTER, (0, 0), height=20), block((50, 0), 2, air.Altitude())
    sim.advance(1 / 60)
    bare = view.picture()
    esper.add_component(load, air.Tether(carrier, 60))
    roped = view.picture()
    esper.create_entity(air.Projectile((-40, 20), (600, 0), 9, age=1), kit.Appearance("red"))
    assert changed(bare, roped) > 80
    assert (view.picture() == (255, 0, 0)).all(axis=2).sum() > 20


def test_a_sprite_replaces_an_aircraft_a_roof_a_projectile_the_ground_or_the_water(sim):
    view, look = View(sim), lambda: kit.Appearance(sprite="own", length=12)
    view.renderer.sprites["own"] = pink()
    esper.add_component(sim.spawn(air.presets.TWIN, (0, 0), height=20), look())
    block((60, 0), 10, air.Obstacle(9), look())
    lake(sim, (-70, 0), 20)
    sim.advance(1 / 60)
    esper.create_entity(air.Projectile((0, 40), (1, 0), 9), look())
    assert {view.color_at((0, 0), 20), view.color_at((60, 0), 9), view.color_at((0, 40), 9)} == {PINK}
    for name, place in (("water", (-70, 0)), ("ground", (0, -50))):
        assert view.color_at(place) != PINK
        view.renderer.sprites[name] = pink()
        assert view.color_at(place) == pytest.approx(PINK, abs=3)


def test_a_missing_sprite_says_how_to_add_it(sim):
    esper.add_component(sim.spawn(air.presets.TWIN, (0, 0)), kit.Appearance(sprite="hull"))
    with pytest.raises(KeyError, match=r"renderer\.sprites"):
        View(sim).picture()


def test_the_ground_follows_changes_to_water_and_terrain(sim):
    view, water = View(sim), lake(sim, (0, 0), 40)
    red, _, blue = view.color_at((0, 0))
    assert blue > 2 * red
    island = esper.create_entity(air.Terrain(np.full((5, 5), 4.0), (-20, -20), 10))
    assert view.color_at((0, 0))[2] < 115
    for entity in (water, island):
        esper.delete_entity(entity, immediate=True)
    assert view.color_at((30, 0))[2] < 115


@pytest.mark.parametrize(("y_up", "angle"), [(False, 0), (True, 0), (False, 2.0), (True, -0.6)])
def test_a_maps_tiles_and_images_are_drawn_where_they_are(sim, tmp_path, y_up, angle):
    Image.new("RGB", (16, 16), PINK).save(tmp_path / "tile.png")
    image = Image.new("RGB", (400, 400), (0, 0, 255))
    image.paste((255, 255, 0), (0, 0, 400, 40))
    image.save(tmp_path / "image.png")
    (tmp_path / "map.tmx").write_text(
        '<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">'
        '<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="1" columns="1">'
        '<image source="tile.png" width="16" height="16"/></tileset>'
        '<imagelayer offsetx="-30" offsety="-24"><image source="image.png"/></imagelayer>'
        '<layer width="2" height="2"><data encoding="csv">0,1,0,0</data></layer></map>'
    )
    view = View(sim, air.read_level(tmp_path / "map.tmx", y_up=y_up), y_up, at=(16, 16))
    view.camera.angle = angle
    places = [(x, 32 - y if y_up else y) for x, y in ((19, 13), (13, 13), (19, 19))]
    assert [view.color_at(place) for place in places] == [PINK, (255, 255, 0), (0, 0, 255)]


def test_a_crash_on_land_burns_and_one_in_water_splashes_and_sinks(sim):
    view, particles = View(sim), []
    lake(sim, (60, 0), 30)
    for x in (-60, 60):
        view.renderer.particles.clear()
        calm = view.picture()
        plane = sim.spawn(air.presets.TRAINER, (x, 0))
        sim.crash(plane)
        sim.advance(0.05)
        particles.append(len(view.renderer.particles))
        for _ in range(20):
            view.renderer.update(0.2)
        assert (changed(calm, view.picture()) > 0) == (x < 0)
        esper.delete_entity(plane, immediate=True)
    assert min(particles) > 50


def test_a_games_layers_go_over_the_one_that_they_name_in_the_order_added(sim):
    view, order = View(sim), []
    for name, after in (("c", "smoke"), ("a", "ground"), ("b", "ground")):
        view.renderer.add_layer(lambda screen, camera, name=name: order.append(name), after)
    view.picture()
    assert order == ["a", "b", "c"]
    with pytest.raises(ValueError, match="no layer 'sky'"):
        view.renderer.add_layer(print, "sky")


def test_a_boat_makes_no_splash(game):
    sim, hull = game.sim, pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    hull.position, entries = (40, 0), []
    sim.on(air.BoundaryEntered, entries.append)
    esper.create_entity(air.BoundaryZone([pymunk.Circle(sim.space.static_body, 90)], air.ZoneType.WATER))
    esper.create_entity(air.RigidBody(hull, {pymunk.Circle(hull, 5): ""}), air.Obstacle(2))
    game.update(0.05)
    assert (len(entries), len(game.renderer.particles)) == (1, 0)


def test_a_cruising_aircraft_follows_changes_to_its_paint_heading_and_state(game):
    sim = game.sim
    other = sim.spawn(air.presets.TRAINER, (40, 20), height=30, running=True)
    body = esper.component_for_entity(other, air.RigidBody).body

    def red_box():
        """The width and height of what is pure red."""
        game.update(0)
        game.renderer.draw(screen := pygame.Surface((1280, 720)))
        red, green, blue = pygame.surfarray.array3d(screen).astype(int).transpose(2, 0, 1)
        xs, ys = np.nonzero((red > 150) & (green < 25) & (blue < 25))
        return (np.ptp(xs), np.ptp(ys)) if len(xs) else None

    assert red_box() is None
    esper.add_component(other, look := kit.Appearance((255, 0, 0)))
    width, height = red_box()
    body.angle = np.pi / 2
    assert red_box() == pytest.approx((height, width), abs=4)
    look.opacity = 0
    assert red_box() is None
    look.opacity = 1
    assert red_box()
    look.color = "blue"
    assert red_box() is None


@pytest.mark.parametrize("depth", [16, 24])
def test_a_surface_of_fewer_bits_gets_the_same_picture(game, depth):
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    # It crosses the bottom edge, where pygame's smooth lines read past such a surface.
    body.position = 20, 55
    rigid = air.RigidBody(body, {pymunk.Poly.create_box(body, (150, 60)): ""})
    esper.create_entity(rigid, air.Obstacle(9), kit.Marker(radius=30))
    game.fly(game.sim.spawn(air.presets.HELICOPTER, (0, 0)))
    game.update(1 / 60)
    pictures = []
    for screen in (pygame.Surface((1280, 720), 0, bits) for bits in (32, depth)):
        game.renderer.draw(screen)
        for widget in game.instruments:
            widget.draw(kit.Canvas(screen), game.sim, game.camera.target)
        pictures.append(pygame.surfarray.array3d(screen).astype(int))
    assert (abs(pictures[0] - pictures[1]) > 16).mean() < 0.005
