"""What decides where a computer pilot flies. How to get there is the job of each model's `guide`, in `flight`.

Start at `navigation`: its `Navigator` turns the orders on each `Autopilot` (a target, a route, an entity to follow)
into this tick's `Goal`. `paths` follows routes, which `routes` keeps as arrays. Any system may then change the goal,
through `steering`, as `formation`, `airfields` and `avoidance` do. Last, `clearance` raises, slows or turns it
to keep it off hills and roofs. `turns` says when each pilot looks out, for hills and for traffic.
"""
