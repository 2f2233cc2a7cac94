"""Flies each `Autopilot` to its `destination`.

Five times a second, `system` gives each trip to the function for its phase. That function looks at one `Flight`,
may move it on to another phase, and says where to steer. In between, `system` flies those commands in arrays.

| Read | For |
|---|---|
| `phases` | the list of phases, and how a trip begins from wherever the aircraft is |
| `departure` | from the stand to the climb |
| `en_route` | the cruise and the holding stack |
| `landing` | the approach, the flare and going around; `approach_plan` chooses the way in |
| `arrival` | from touch-down to the stand |
| `making_way` | pulling off a taxiway that has jammed |
| `vertical` | a helicopter's whole trip |
| `director` | the same trip as advice to a player |
| `tower` | who may use the runway and the taxiways next, and why that cannot deadlock |
| `taxiing`, `taxi_routes` | following a route on the ground; finding one |
| `runway_choice` | which runway and direction suit an aircraft |
| `layout`, `flight`, `curves` | the airfields, an aircraft as a phase sees it, and geometry |

Everything is in metres, and points are complex numbers. On a deck, paths are on the deck's own axes.
"""

from .system import AirfieldSystem

__all__ = ["AirfieldSystem"]
