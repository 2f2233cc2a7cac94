"""What the player is told during a shift."""

from ..game.coach import Cue
from ..game.steps import Guide, Sortie, needs_starting
from .advice import Course, cues_for
from .dispatch import RESERVE, Situation
from .duty import Call, Duty, Site
from .helicopter import MAX_LOAD, SEATS, TANK
from .winch import Winch, blown_aside

# The skills that a shift teaches.
CRUISING, WINCHING, LANDING = "shift cruise", "shift winch", "shift landing"
# What a person is reckoned to weigh, kg.
PERSON = 90.0
EMERGENCIES = {
    "roof": "Fire at {}",
    "boat": "Mayday: {} is sinking",
    "cliff": "The tide is rising at {}",
    "ferry": "A medical call from {}",
}


def emergency(call: Call) -> str:
    return "Urgent! " * call.is_urgent + EMERGENCIES[call.site.kind].format(call.site.name)


def party(call: Call) -> str:
    count = len(call.people)
    return f"{count} {'person' if count == 1 else 'people'} from {call.site.name}"


def room(now: Situation) -> int:
    """About how many more people can be lifted."""
    return max(min(int((MAX_LOAD - now.load) / PERSON), SEATS - len(now.aboard)), 0)


def guide(
    flight: Sortie, duty: Duty, now: Situation, course: Course | None, landed: bool, winch: Winch
) -> Guide:
    """`landed` is whether the helicopter stands at its goal."""
    site, plane = duty.goal, flight.aircraft
    if site and landed and (working := _on_the_ground(duty, site, now)):
        return working
    if waiting := needs_starting(flight):
        return waiting
    if not flight.aircraft.has_fuel:
        return Guide("Out of fuel: glide to dry land")
    if not site or not course:
        return Guide("Stand by for the next call")
    call = duty.call_at(site)
    if call and not duty.on_hook and not now.takes(call):
        lack = "No seat is free" if len(now.aboard) == SEATS else "Too heavy to lift anyone there"
        return Guide(f"{lack}. Press [next_call] for another stop", site.position)
    words = _errand(duty, site, course)
    is_near = abs(site.position - plane.position) < 300 and not course.steady
    if is_near and plane.controls.pitch < -0.5 and plane.speed > course.speed + 8:
        words = "Too fast: let go, and it slows by itself"
    if now.spare_fuel < RESERVE and site.kind != "fuel":
        words += ". Fuel is low!"
    hover = site.position
    if not site.is_base and not duty.on_hook:
        hover -= blown_aside(flight.world.breeze - site.velocity, plane.height - site.height)
    cues = cues_for(course, plane, flight.coach, site, None if winch.is_assisted else hover)
    skill = CRUISING if not course.steady else LANDING if site.is_base else WINCHING
    # Over the site the arrow would only hide the people.
    aim = None if course.steady else course.aim
    return Guide(words, aim, course.height, course.speed, duty.strapped_in or None, cues, skill=skill)


def _errand(duty: Duty, site: Site, course: Course) -> str:
    if site.kind == "hospital":
        return "Land on the hospital's roof"
    if site.kind == "fuel":
        return f"Land at {site.name} for fuel"
    if duty.on_hook or not (call := duty.call_at(site)):
        return "Winching up…"
    if not course.steady:
        return f"Fetch {party(call)}"
    return "Keep the hook within their reach" if duty.hook else "Lower the hook to them"


def _on_the_ground(duty: Duty, site: Site, now: Situation) -> Guide | None:
    if site.kind == "fuel":
        words = f"Fuel is heavy: this much leaves lift for {room(now)} more"
        if now.fuel < now.fuel_wanted - 1:
            return Guide(words, progress=now.fuel / TANK, cues=[None, None, Cue("Refuel", "brake")])
        return Guide(f"{words}. Let go when you have enough", progress=now.fuel / TANK)
    call = duty.call_at(site)
    if site.kind == "hospital" or (call and now.takes(call)):
        return Guide(
            "They are climbing aboard…" if call else "The doctors are taking them in…", progress=duty.walked
        )
    return None
