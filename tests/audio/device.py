"""The real pygame.mixer, made to mix only when a test lets time pass, so that no result depends on timing."""

import ctypes
import threading

import numpy as np
import pygame

from ecs_aircraft.audio.backend import sdl

TYPES = {8: "u1", -8: "i1", 16: "u2", -16: "i2", -32: "f4", 32: "f4"}
Effect = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
FINAL_MIX = -2


class Device:
    """Keeps what SDL mixes. `now` and `sleep` stand in for the clock that the backend reads."""

    def __init__(self):
        self.time = 0.0
        self.unevenness = 0.0
        """Seconds by which it reads early, on and off, as a sound server does."""
        self.play_outs, self._format = [], None
        self._effect, self._done = Effect(self._mixed), threading.Event()
        self._blocks, self._wanted, self._opened = [], 0, 0.0

    def open(self, rate=44100, bits=-16, speakers=2, buffer=1024):
        """Begin a recording, with pygame.mixer as it is when newly opened in this format."""
        if pygame.mixer.get_init() and self._format == (rate, bits, speakers, buffer):
            pygame.mixer.music.stop()
            pygame.mixer.set_num_channels(1)
            pygame.mixer.Channel(0).set_volume(1)
            pygame.mixer.stop()
            pygame.mixer.set_num_channels(8)
        else:
            pygame.mixer.quit()
            pygame.mixer.init(rate, bits, speakers, buffer, allowedchanges=0)
            self._pause(True)
            sdl.library(pygame.mixer, "SDL2_mixer").Mix_RegisterEffect(FINAL_MIX, self._effect, None, None)
        self._format, self.unevenness = (rate, bits, speakers, buffer), 0.0
        self.rate, self._bits, self.speakers = pygame.mixer.get_init()
        self._buffer, self._blocks, self._opened = buffer, [], self.time
        self.sleep(0.003)

    def now(self):
        return self.time

    def sleep(self, seconds):
        """Let time pass, giving the backend's thread a turn now and then."""
        steps = int(seconds / 0.04) + 1
        for _ in range(steps):
            self.time += seconds / steps
            if pygame.mixer.get_init():
                early = self.unevenness * (self.time - self._opened > 1) * (len(self._blocks) % 3 == 0)
                self._wanted = int((self.time + early - self._opened) * self.rate / self._buffer) + 1
                if self._wanted > len(self._blocks):
                    self._done.clear()
                    self._pause(False)
                    assert self._done.wait(30), "SDL did not mix"
            for play_out in self.play_outs:
                play_out.step()

    def play(self, seconds, *mixers, fps=60, each_frame=lambda: None):
        """Run a game loop, and return the time at its end."""
        for _ in range(round(seconds * fps)):
            each_frame()
            for mixer in mixers:
                mixer.update(1 / fps)
            self.sleep(1 / fps)
        return self.time

    def heard(self, start=None, end=None):
        """What was played between two times, as `[frames, speakers]`."""
        raw = np.frombuffer(b"".join(self._blocks), TYPES[self._bits])
        scale = 1 if raw.dtype.kind == "f" else 2 ** (abs(self._bits) - 1)
        first, last = (at and max(round((at - self._opened) * self.rate), 0) for at in (start, end))
        return raw.reshape(-1, self.speakers)[first:last] / scale - (raw.dtype.kind == "u")

    def last(self, seconds):
        return self.heard(self.time - seconds, self.time)

    def _mixed(self, _channel, stream, size, _data):
        self._blocks.append(ctypes.string_at(stream, size))
        if len(self._blocks) >= self._wanted:
            self._pause(True)
            self._done.set()

    def _pause(self, paused):
        for device in sdl.DEVICES:
            sdl.library(pygame.mixer, "SDL2").SDL_PauseAudioDevice(device, paused)
