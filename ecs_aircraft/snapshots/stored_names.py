"""What each of our classes and its fields is called in a file. Users' saves hold these names.

- To move a class, change its `python_class`. To rename a field in Python, add to its `python_fields`.
- A new class or field needs its name here, and a new field needs a default, which old files then get.
- To change or drop a name that files hold, add to `MIGRATIONS`.

tests/snapshots/test_stored_names.py checks all of that.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

VERSION = 2
"""The format that we write."""

MIGRATIONS: dict[int, dict[str, str | None]] = {
    2: {
        "air.FuelGauge._most": None,
        "air.Minimap._dotted": None,
        "air.Minimap._ground": None,
        "air.Minimap._land": None,
        "air.Minimap._painted": None,
    },
}
"""What each format renamed since the one before, written as for `Snapshot.load(renamed=...)`."""


@dataclass(frozen=True)
class Stored:
    python_class: str
    """Where to find it, under `ecs_aircraft`."""
    fields: str = ""
    """The names that its fields, or an enum's members, have in a file. Inherited ones are with the base class."""
    python_fields: Mapping[str, str] = field(default_factory=dict)
    """From a name in `fields` to the Python name, where the two differ."""
    caches: str = ""
    """The Python names of fields that are not stored, and load with their defaults."""


CLASSES = {
    # audio
    "air.Layer": Stored("audio.Layer", "clip rpm load"),
    # combat
    "air.Aim": Stored("combat.Aim", "angle elevation seconds"),
    "air.Bullet": Stored("combat.Bullet", "damage"),
    "air.CombatPilot": Stored(
        "combat.CombatPilot",
        "skill target sight tactic enemy firing weapon attacker alarm_time tactic_time trigger_time next_look "
        "aim_error course turn_rate trim speed height",
    ),
    "air.Damaged": Stored("combat.Damaged", "by part amount"),
    "air.Destroyed": Stored("combat.Destroyed", "by"),
    "air.Exploded": Stored("combat.Exploded", "position height radius water"),
    "air.Fired": Stored("combat.Fired", "projectile"),
    "air.Gun": Stored(
        "combat.Gun",
        "damage rate speed range spread ammo falls warhead angle traverse elevation turn_rate automatic "
        "trigger target enabled action clip volume tracking swing reload next_look held_by_pilot",
    ),
    "air.Health": Stored("combat.Health", "points parts max_points armor part_damage last_hit_by destroyed"),
    "air.Lead": Stored("combat.Lead", "angle elevation seconds"),
    "air.Part": Stored("combat.Part", "points controls engine"),
    "air.Tactic": Stored("combat.Tactic", "ORDERS PURSUE STRAFE EXTEND BREAK"),
    "air.Team": Stored("combat.Team", "name"),
    "air.Warhead": Stored("combat.Warhead", "damage radius proximity fuse owner team spent"),
    # components
    "air.Acoustics": Stored(
        "components.Acoustics", "volume reference_distance interior_cutoff interior_gain_db"
    ),
    "air.ActuatorSound": Stored("components.ActuatorSound", "clip base_volume flaps_pitch gear_pitch"),
    "air.Aircraft": Stored(
        "components.Aircraft",
        "airframe airspeed bank carried_mass density_ratio smoothed_pitch smoothed_roll smoothed_yaw "
        "flight_time hook_down wire_pull "
        "hull_radius smoothed_brake smoothed_collective on_autopilot autopilot_pitch autopilot_roll autopilot_yaw "
        "autopilot_brake autopilot_collective flaps_position gear_position",
    ),
    "air.Advice": Stored("components.Advice", "course speed climb_rate"),
    "air.Airframe": Stored(
        "components.Airframe",
        "mass engines gear_limit tip_angle control_lag retractable_gear gear_time flap_time floats",
    ),
    "air.Altitude": Stored(
        "components.Altitude",
        "height climb_rate thickness falls grounded standing_on floor_height floor_rate sliding "
        "time_since_filter_check expected_position",
    ),
    "air.Atmosphere": Stored("components.Atmosphere"),
    "air.Autopilot": Stored(
        "components.Autopilot",
        "height speed heading target enabled route loop arrival_radius follow offset clearance "
        "destination flight_director cleared_to_taxi cleared_to_take_off cleared_to_land phase trip trip_command "
        "separation ignore right_of_way dodge_course dodge_speed dodge_height trail leader_velocity "
        "safe_height safe_speed detour next_look climb_rate throttle_only leg_start leg_end waypoint_wait",
    ),
    "air.BoundaryZone": Stored("components.BoundaryZone", "shapes zone_type ceiling occupants _bodies"),
    "air.ControlDamage": Stored(
        "components.ControlDamage",
        "throttle_authority throttle_bias brake_authority brake_bias pitch_authority pitch_bias "
        "roll_authority roll_bias yaw_authority yaw_bias collective_authority collective_bias "
        "flaps_authority flaps_bias gear_authority gear_bias",
    ),
    "air.Controls": Stored(
        "components.Controls", "throttle brake pitch roll yaw collective enabled flaps gear"
    ),
    "air.CrashSound": Stored(
        "components.CrashSound", "clips base_pitch base_volume pitch_randomness velocity_magnitude_effect"
    ),
    "air.DamageState": Stored(
        "components.DamageState",
        "impact_threshold auto_respawn_delay disable_while_crashed on_crashed on_respawned spawn_pose "
        "respawn_speed status time_since_crash disabled parts_seen",
    ),
    "air.DamageStatus": Stored("components.DamageStatus", "NORMAL CRASHED"),
    "air.AirDrag": Stored("components.AirDrag", "area"),
    "air.Engine": Stored(
        "components.Engine",
        "state throttle stall_rpm idle_rpm max_rpm start_time enabled rpm load lag wind_down_lag "
        "light_off_rpm fuel_flow idle_fuel_share power_lapse condition power_available reported_state",
    ),
    "air.EngineState": Stored("components.EngineState", "OFF STARTING RUNNING STOPPING"),
    "air.FixedWing": Stored("components.FixedWing", "stalled pitch_trim throttle_trim balancing_yaw trimmed"),
    "air.Fuel": Stored("components.Fuel", "amount capacity exhausted"),
    "air.Impact": Stored(
        "components.Impact", "speed closing_speed impulse point normal collider other other_entity"
    ),
    "air.LevelPart": Stored("components.level_part.LevelPart", "map_name first_entity"),
    "air.LightOffSound": Stored("components.LightOffSound", "clip base_volume played"),
    "air.Listener": Stored("components.Listener", "position velocity height inside angle second"),
    "air.LocalWind": Stored("components.LocalWind", "position radius velocity updraft top"),
    "air.Mount": Stored("components.Mount", "aircraft offset"),
    "air.NearbyPairs": Stored("pilots.neighbors.NearbyPairs", "entities others distance"),
    "air.Obstacle": Stored(
        "components.Obstacle",
        "height rise_rate previous_height time_since_move drift drift_spin expected_position expected_angle",
    ),
    "air.Payload": Stored("components.Payload", "mass"),
    "air.Phase": Stored(
        "components.Phase",
        "STARTING TAXI_OUT HOLD_SHORT LINE_UP TAKE_OFF CLIMB CRUISE "
        "HOLDING APPROACH FINAL GO_AROUND ROLLOUT TAXI_IN PARKED MAKE_WAY",
    ),
    "air.Pose": Stored("components.Pose", "position angle height"),
    "air.Projectile": Stored(
        "components.Projectile", "position velocity height climb_rate owner lifetime falls age"
    ),
    "air.RayHit": Stored("components.RayHit", "entity shape collider point height distance"),
    "air.RigidBody": Stored("components.RigidBody", "body collider_names continuous impacts"),
    "air.RotorAirframe": Stored(
        "components.RotorAirframe",
        "rotor_diameter rotor_rpm blades rotor_energy power profile_power drag_area max_bank hover_tilt "
        "max_load forward_speed side_speed turning_speed max_acceleration speed_response climb_response "
        "tilt_lag yaw_lag climb_rate sink_rate yaw_rate",
    ),
    "air.RotorSound": Stored("components.RotorSound", "clip base_volume slaps_per_second"),
    "air.Rotorcraft": Stored(
        "components.Rotorcraft", "rotor_rpm load tilt restart_rotor expected_climb slung_weight"
    ),
    "air.RunningSound": Stored("components.RunningSound", "clip base_volume base_pitch layers"),
    "air.Runway": Stored("components.Runway", "start end width wire"),
    "air.StallSound": Stored("components.StallSound", "clip base_volume margin"),
    "air.Stand": Stored("components.Stand", "position angle"),
    "air.StartSound": Stored("components.StartSound", "clip base_pitch base_volume pitch_range"),
    "air.Surface": Stored("components.Surface", "rolling_friction grip liquid"),
    "air.Taxiway": Stored("components.Taxiway", "points"),
    "air.Terrain": Stored("components.Terrain", "heights origin spacing"),
    "air.Tether": Stored("components.Tether", "carrier length tension damping"),
    "air.Trip": Stored(
        "components.Trip",
        "destination runway reverse has_runway problem landing_time advice path "
        "clear_time progress runway_edge right_of_way waiting_since next_try level height slope last_position",
    ),
    "air.TripCommand": Stored(
        "components.trip.TripCommand",
        "target speed height climb_rate heading clearance target_velocity taxiing stopping landing time",
    ),
    "air.TyreSound": Stored(
        "components.TyreSound",
        "clip base_volume reference_speed touchdown_clip touchdown_volume brake_clip brake_volume "
        "water_clip splash_clip",
    ),
    "air.Wind": Stored("components.Wind", "velocity gust current_gust ridge_lift"),
    "air.WindSound": Stored("components.WindSound", "clip base_volume reference_speed"),
    "air.WingAirframe": Stored(
        "components.WingAirframe",
        "wing_area max_lift parasite_drag induced_drag jet power static_thrust thrust_loss "
        "propeller_speed propeller_efficiency climb_speed max_bank max_slope max_load pitch_response "
        "roll_lag yaw_lag rudder_slip rolling_friction brake_grip tyre_grip taxi_radius "
        "flap_lift flap_drag gear_drag turn_boost hands_off_lift cutoff_speed float_drag",
    ),
    "air.ZoneType": Stored("components.ZoneType", "WATER OUT_OF_BOUNDS LAND"),
    # core
    "air.Event": Stored("core.event_queue.Event", "entity"),
    # events
    "air.Arrived": Stored("events.Arrived", "destination"),
    "air.DestinationRefused": Stored("events.DestinationRefused", "destination reason"),
    "air.Landed": Stored("events.Landed", "runway sink_rate offset"),
    "air.TookOff": Stored("events.TookOff", "runway"),
    "air.WentAround": Stored("events.WentAround", "runway reason"),
    "air.BoundaryEntered": Stored("events.BoundaryEntered", "zone zone_type"),
    "air.BoundaryExited": Stored("events.BoundaryExited", "zone zone_type"),
    "air.Collided": Stored("events.Collided", "impact"),
    "air.Crashed": Stored("events.Crashed", "speed impact"),
    "air.EngineStateChanged": Stored("events.EngineStateChanged", "old new"),
    "air.FuelExhausted": Stored("events.FuelExhausted"),
    "air.ProjectileHit": Stored("events.ProjectileHit", "hit speed water"),
    "air.ProjectileExpired": Stored("events.ProjectileExpired"),
    "air.Respawned": Stored("events.Respawned"),
    "air.WaypointReached": Stored("events.WaypointReached", "point remaining"),
    # flight
    "air.Envelope": Stored(
        "flight.envelope.Envelope",
        "top_speed cruise_speed climb_rate turn_rate glide_ratio stall_speed takeoff_roll side_speed "
        "stop_time",
    ),
    "air.Goal": Stored(
        "flight.guidance.Goal",
        "height speed heading target landing passing navigated target_velocity speed_limit climb_rate "
        "on_course taxiing throttle_only",
    ),
    "air.Motion": Stored(
        "flight.motion.Motion",
        "velocity climb spin airspeed wind grounded crashed stick updraft",
        caches="surface above_floor",
    ),
    "air.Performance": Stored(
        "flight.guidance.Performance",
        "climb_rate climb_speed turn_acceleration turn_rate min_speed max_speed sink_rate turn_time "
        "turn_lag taxi_radius corner_speed",
    ),
    "air.RunwayPerformance": Stored(
        "flight.runway_performance.RunwayPerformance",
        "stall_speed steep_turn_acceleration "
        "takeoff_speed takeoff_run climb_speed climb_rate cruise_speed holding_speed approach_speed "
        "glide_slope steepest_slope turn_acceleration turn_lag braking taxi_braking taxi_radius",
    ),
    "air.Situation": Stored(
        "flight.guidance.Situation",
        "position angle velocity airspeed height above_floor climb grounded afloat",
    ),
    # kit
    "air.Appearance": Stored("kit.Appearance", "color sprite length opacity"),
    "air.Attitude": Stored("kit.Attitude", "heading bank pitch"),
    "air.Click": Stored("kit.Click", "entity position"),
    "air.ClimbDial": Stored("kit.ClimbDial", "top hard_sink"),
    "air.EngineHint": Stored("kit.EngineHint"),
    "air.Drag": Stored("kit.Drag", "entity points done"),
    "air.FlapsAndGear": Stored("kit.FlapsAndGear"),
    "air.FuelGauge": Stored("kit.FuelGauge", "capacity"),
    "air.Gauge": Stored("kit.Gauge", "name read low"),
    "air.HeightDial": Stored("kit.HeightDial", "top"),
    "air.Marker": Stored("kit.Marker", "color label radius"),
    "air.Material": Stored("kit.Material", "color seconds radii opacity drag rise shape in_front"),
    "air.Minimap": Stored(
        "kit.Minimap", "level y_up bounds picture marks", caches="sources _ground _land _painted _dotted"
    ),
    "air.Pilot": Stored("kit.Pilot", "player pull_to_climb assisted starts_engines enabled stop_progress"),
    "air.PowerGauge": Stored("kit.PowerGauge"),
    "air.PresetFile": Stored("kit.PresetFile", "path checksum colliders"),
    "air.RpmDial": Stored("kit.RpmDial"),
    "air.Settings": Stored("kit.Settings", "volumes full_screen keys pad stick"),
    "air.SpeedDial": Stored("kit.SpeedDial", "top"),
    "air.Widget": Stored("kit.Widget", "at"),
    # physics
    "air.CarryOver": Stored(
        "physics.state.PhysicsState",
        "owned taken_out settled apart rejected debts touch_time touches stepped impacts touchdowns paths",
        python_fields={"debts": "deferred"},
    ),
    "air.PointHit": Stored("physics.queries.point_queries.PointHit", "row time speed hit"),
    "air.StepPath": Stored(
        "physics.ccd.paths.StepPath",
        "entities placements seconds start travel angle turn height climb end_height",
        python_fields={"placements": "teleport_ids"},
    ),
    "air.ZoneContacts": Stored("physics.api.ZoneContacts", "entities zones touched close"),
    # presets
    "air.Preset": Stored(
        "presets.Preset",
        "airframe name colliders thickness engine_spacing start_clip running_clip light_off_clip engine "
        "moment",
    ),
    # tiled
    "air.Level": Stored(
        "tiled.Level",
        "objects properties bounds layers background parallax_origin terrain entities _delete_entities",
    ),
    "air.LevelLayer": Stored(
        "tiled.LevelLayer", "name type kind properties visible opacity tint parallax _sprites _pictures"
    ),
    "air.LevelObject": Stored(
        "tiled.LevelObject",
        "id name kind position angle outline closed centre radius properties entity layer visible sprite",
    ),
    "air.Picture": Stored("tiled.Picture", "path rect color_key frames"),
    "air.Sprite": Stored("tiled.Sprite", "picture centre size angle flip_x flip_y opacity"),
    # validation
    "air.Count": Stored("validation.Count", "least optional"),
    "air.EntityId": Stored("components.body.EntityId", "optional"),
    "air.Instance": Stored("validation.Instance", "kind optional"),
    "air.Range": Stored("validation.Range", "low high above optional"),
}
