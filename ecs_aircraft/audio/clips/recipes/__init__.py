"""How each built-in clip is synthesised. Frequencies and times are as heard at pitch 1.

The results are kept in `clips/data`, as synthesis is too slow for a frame. After changing a recipe, run
`python -m ecs_aircraft.audio.clips.recipes.render`.
"""
