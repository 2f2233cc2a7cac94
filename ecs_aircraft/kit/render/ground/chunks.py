"""A flat picture of the world that is painted in square chunks as they come into view, and cached."""

import cmath
import math
from collections import deque
from collections.abc import Callable, Iterator

import pygame
from pymunk import BB, Vec2d

from ...camera import Camera
from .animation import AnimatedChunk
from .chunk_grid import CHUNK, ChunkKey, ViewForecast, chunks_in, keys_in
from .chunk_views import ChunkRows, SheetView, UprightView
from .patch import Patch

# The size of the cache. A large screen gets more.
MAX_CHUNKS = 400
# When the zoom is BEGIN_LEVEL doublings from the level of detail in use, start to paint the next level. At
# FORCE_LEVEL, switch to it even if it is not ready. BEGIN_LEVEL is over 0.5, so a wavering zoom does not repaint.
BEGIN_LEVEL, FORCE_LEVEL = 0.62, 1.1
# Frames over which a new level of detail is painted, unless the zoom needs it sooner.
LEVEL_FRAMES = 240
# Texels round the view that must be painted too before it is used.
READY_MARGIN = 24
# Frames from one plan of what to paint ahead to the next.
PLAN_FRAMES = 8
# Pixels by which rounding may move a chunk on the screen.
SLACK = 2
# The most chunks that are painted again in a frame, for a step of their animation that is not cached yet.
REPAINTS_PER_FRAME = 2


class ChunkedPicture:
    """A picture of the whole ground, painted by your function one square chunk at a time.

    Use its `draw` as the renderer's "ground" layer. It calls `paint(patch)` with a `Patch` shortly before each chunk
    comes into view, at the level of detail that the zoom needs, and caches the result.

    If painting is slow, make `paint` a generator that yields between the steps of its work, as
    `Hills.paint_in_steps` does. `draw` then takes as few steps in each frame as will have every chunk ready in time.
    With `transparent`, chunks start clear and are blended over what is already on the screen.
    """

    def __init__(self, paint: Callable[[Patch], Iterator[None] | None], transparent: bool = False) -> None:
        self._paint, self._flags = paint, pygame.SRCALPHA * transparent
        self._chunks: dict[ChunkKey, pygame.Surface] = {}
        """In the order of their last use."""
        self._in_progress: dict[ChunkKey, Iterator[None]] = {}
        self._animated: dict[ChunkKey, AnimatedChunk] = {}
        self._time = 0.0
        self._shown: tuple[object, ChunkRows] = None, []
        self._upright, self._sheet = UprightView(), SheetView(self._flags)
        self._level, self._y_up, self._is_prepared_by_game = 0, False, False
        self._forecast, self._plan = ViewForecast(), deque[ChunkKey]()
        self._steps_per_chunk = self._steps_per_frame = 1
        self._frame = self._planned_count = 0
        self._planned_detail = self._level_due = 0.0
        """The zoom at the last plan, and the frames that were then left to paint a new level of detail in."""

    def clear(self) -> None:
        """Empty the cache, so that every chunk is painted again."""
        self._chunks.clear()
        self._in_progress.clear()
        self._animated.clear()
        self._shown = None, []

    def prepare(self, camera: Camera) -> bool:
        """Paint one whole chunk that will soon be needed, and return whether there was one.

        Call it in the frames that have time to spare, which a `TickWatch` finds. Once you have called it, `draw`
        no longer paints ahead.
        """
        self._is_prepared_by_game, self._y_up = True, camera.y_up
        level, view = self._wanted_level(_detail(camera)), _view(camera)
        if not self._missing(view, level, CHUNK * 0.7):
            return False
        missing = next(filter(None, (self._missing(view, level, CHUNK * share) for share in (0, 0.25, 0.7))))
        self._chunk(missing[0])
        return True

    def draw(self, screen: pygame.Surface, camera: Camera, shift: tuple[float, float] = (0, 0)) -> None:
        """Draw what the camera sees. `shift` moves the picture across the world, in the space's units."""
        view, detail, self._y_up = _view(camera, shift), _detail(camera), camera.y_up
        self._choose_level(view, detail)
        level, texel = self._level, 2.0**self._level
        columns, rows = chunks_in(view, level)
        rows = rows[::-1] if camera.y_up else rows
        self._time = camera.sim.drawn_time
        if self._animated:
            self._animate({(column, row, level) for column in columns for row in rows})
        if self._shown[0] != (key := (columns, rows, level)):
            self._shown = key, [[self._chunk((column, row, level)) for column in columns] for row in rows]
        chunks = self._shown[1]
        top_left = Vec2d(columns[0], rows[0] + camera.y_up) * (CHUNK * texel) + shift
        corner, zoom = camera.to_screen(top_left), 2 ** (level - detail)
        if camera.angle:
            step = cmath.rect(1 / zoom, -camera.screen_angle(0))
            self._sheet.draw(screen, chunks, -complex(*corner) * step, step)
        else:
            first = columns[0], ~rows[0] if camera.y_up else rows[0]
            self._upright.draw(screen, chunks, first, corner, CHUNK * zoom)
        if not self._is_prepared_by_game:
            self._paint_ahead(view, detail)
        while len(self._chunks) > max(MAX_CHUNKS, 3 * len(columns) * len(rows), 2 * self._planned_count):
            del self._chunks[oldest := next(iter(self._chunks))]
            self._animated.pop(oldest, None)

    def _animate(self, shown: set[ChunkKey]) -> None:
        """Give each chunk in view its picture for this moment. One that is not painted in time waits its turn."""
        repaints = 0
        for key, chunk in list(self._animated.items()):
            if key not in shown:
                chunk.forget()
            elif picture := chunk.picture_at(self._time):
                if picture is not self._chunks[key]:
                    self._chunks[key], self._shown = picture, (None, [])
            elif repaints < REPAINTS_PER_FRAME:
                repaints, self._shown = repaints + 1, (None, [])
                for _ in self._painting(key):
                    pass

    def _choose_level(self, view: BB, detail: float) -> None:
        if (wanted := self._wanted_level(detail)) != self._level:
            can_wait = abs(detail - self._level) < FORCE_LEVEL and self._missing(view, wanted, READY_MARGIN)
            # After a cut the old level would have to be painted too.
            if not can_wait or len(self._missing(view, self._level)) > len(keys_in(view, self._level)) / 2:
                self._level = wanted

    def _wanted_level(self, detail: float) -> int:
        return self._level if self._chunks and abs(detail - self._level) <= BEGIN_LEVEL else round(detail)

    def _missing(self, view: BB, level: int, margin: float = 0.0) -> list[ChunkKey]:
        return [key for key in keys_in(view, level, margin) if key not in self._chunks]

    def _paint_ahead(self, view: BB, detail: float) -> None:
        self._frame += 1
        if is_planning := self._frame % PLAN_FRAMES == 0:  # Planning uses up one of this frame's steps.
            self._forecast.follow(view, PLAN_FRAMES)
            self._make_plan(detail)
        for _ in range(self._steps_per_frame - is_planning):
            while self._plan and self._plan[0] in self._chunks:
                self._plan.popleft()
            if self._plan:
                next(self._painting(self._plan[0]), None)

    def _make_plan(self, detail: float) -> None:
        """Put the missing chunks in the order that they are due, and find the slowest pace that has each on time."""
        due, wanted = self._forecast.frames_until(self._level), self._wanted_level(detail)
        off, was_off = abs(detail - self._level), abs(self._planned_detail - self._level)
        self._planned_detail = detail
        if wanted == self._level:
            self._level_due = LEVEL_FRAMES
        else:
            until_forced = (FORCE_LEVEL - off) * PLAN_FRAMES / max(off - was_off, 1e-9)
            self._level_due = max(min(self._level_due - PLAN_FRAMES, until_forced), 2 * PLAN_FRAMES)
            due |= {key: max(n, self._level_due) for key, n in self._forecast.frames_until(wanted).items()}
        self._planned_count = len(due)
        missing = sorted((frames, key) for key, frames in due.items() if key not in self._chunks)
        self._plan = deque(key for _, key in missing)
        self._in_progress = {key: steps for key, steps in self._in_progress.items() if key in due}
        pace = max(
            (count / max(frames, PLAN_FRAMES) for count, (frames, _) in enumerate(missing, 1)), default=0
        )
        self._steps_per_frame = math.ceil(pace * self._steps_per_chunk + 1 / PLAN_FRAMES)

    def _chunk(self, key: ChunkKey) -> pygame.Surface:
        """A chunk, finished now if need be."""
        if key not in self._chunks:
            for _ in self._painting(key):
                pass
        chunk = self._chunks[key] = self._chunks.pop(key)
        return chunk

    def _painting(self, key: ChunkKey) -> Iterator[None]:
        """The steps that are left of a chunk's painting."""
        if key not in self._in_progress:
            self._in_progress[key] = self._paint_chunk(key)
        return self._in_progress[key]

    def _paint_chunk(self, key: ChunkKey) -> Iterator[None]:
        (column, row, level), chunk, steps = key, pygame.Surface((CHUNK, CHUNK), self._flags, 32), 1
        patch = Patch(chunk, complex(column, row) * CHUNK * 2.0**level, 2.0**level, self._time)
        try:
            painting = self._paint(patch)
            for _ in painting if isinstance(painting, Iterator) else ():
                steps += 1
                yield
        except Exception:
            del self._in_progress[key]
            raise
        del self._in_progress[key]
        self._chunks[key] = pygame.transform.flip(chunk, False, True) if self._y_up else chunk
        if patch.animations:  # It goes to the back of the queue for repainting.
            self._animated[key] = self._animated.pop(key, AnimatedChunk(patch.animations))
            self._animated[key].keep(patch.time, self._chunks[key])
        # The estimate rises at once and sinks slowly, as it is better to be early.
        self._steps_per_chunk = max(steps, self._steps_per_chunk - 1)


def _detail(camera: Camera) -> float:
    """The level of detail that would fit the screen exactly."""
    return math.log2(camera.sim.units_per_meter / camera.scale)


def _view(camera: Camera, shift: tuple[float, float] = (0, 0)) -> BB:
    """The part of the picture that may show."""
    (left, bottom, right, top), (x, y) = camera.view, shift
    slack = SLACK * camera.sim.units_per_meter / camera.scale
    return BB(left - x - slack, bottom - y - slack, right - x + slack, top - y + slack)
