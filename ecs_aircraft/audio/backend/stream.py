"""Keeps a channel buffer for each group playing on an open pygame.mixer, whatever the game does to it."""

from time import perf_counter, sleep
from typing import Any

from . import sdl
from .buffer_writer import SAFETY, BufferWriter, fade_out
from .channel_buffer import ChannelBuffer
from .channels import remove_spare_channels
from .clock import FIRST_BUFFER, LARGEST_BUFFER, DeviceClock
from .heartbeat import DeviceHeartbeat
from .output import Signal
from .play_out import PlayOut, Remainder

LONGEST_GAP = 0.25
"""After more seconds than this between frames, the game may have paused the mixer unseen."""
OUT_OF_STEP = 0.15
"""A Sound that ends more seconds than this from when it should has been tampered with."""
FADE_HEARD = 0.06
"""Seconds to wait, on top of one device buffer, until the device has played a fade that is written now."""
LARGE_BUFFER = 0.12
"""Seconds. A sound server may ask for a buffer longer than this as much as this early, so we write further ahead."""
LATE = 0.1
"""Seconds by which a buffer that was started after the others may play behind the clock."""
STALLED = 0.06
"""Seconds past the committed sound at which the game is taken to have stopped."""


class Stream:
    """Our sound on one open pygame.mixer. If it loses track of the device, it fades out and starts afresh."""

    def __init__(self, mixer: Any) -> None:
        self.format = mixer.get_init()
        self._mixer, self._rate = mixer, self.format[0]
        self._polled = self._restart_after = perf_counter()
        self._heartbeat = DeviceHeartbeat(mixer, self._polled)
        self._buffers: list[ChannelBuffer] = []
        self._volumes: list[float] = []
        """The volume that the game has given to each group's channel."""
        self._clock = DeviceClock(self._rate, self._polled)
        self._writer: BufferWriter | None = None
        self._play_out = PlayOut(self._rate)
        self._wait_for_beat = False

    def pump(self, signal: Signal, dt: float) -> None:
        """Check on the device, and write this frame's sound."""
        played_out = self._play_out.cancel()
        now = perf_counter()
        gap, self._polled = now - self._polled, now
        self._clock.advance(now)
        if new_groups := len(signal.group_names) - len(self._volumes):
            self._read_volumes()
            self._volumes += (self._volumes[:1] or [1.0]) * new_groups
        if played_out:
            self._resume(signal, played_out)
        if not self._heartbeat.claim.playing() or self._heartbeat.claim.fading_out():
            self._replace_heartbeat(now, keep_buffers=bool(played_out) and self._heartbeat.expired(now))
        beat = self._heartbeat.beat(now)
        stopped = not beat and self._heartbeat.stopped(now)

        if self._writer and (gap > LONGEST_GAP or stopped or not self._follow_buffers()):
            self._fade_out()
            self._wait_for_beat = True  # playing anew would undo the game's pause
        elif not self._writer and played_out:
            self._fade_out()
        elif not self._writer and now >= self._restart_after and (beat or not self._wait_for_beat):
            self._start()

        if self._writer:
            period = self._heartbeat.period
            large = period > max(LARGE_BUFFER, 2 * self._writer.frame_time)
            self._clock.margin = LARGE_BUFFER if large else 0.0
            self._writer.fill(signal, self._buffers, self._clock.safe_head(), gap, bool(played_out))
        elif stopped:
            signal.idle(dt)
        else:
            signal.wait(dt)
        if not stopped:
            self._schedule_play_out(signal)

    def close(self) -> None:
        """Fade out, and give our channels back."""
        self._play_out.cancel()
        if self._mixer.get_init() == self.format:
            self._clock.advance(perf_counter())
            self._fade_out()
            sleep(max(self._restart_after - perf_counter(), 0))  # to stop sooner would click
        self._writer = None
        self._release_buffers()
        self._heartbeat.claim.release()
        remove_spare_channels()

    def _start(self) -> None:
        self._release_buffers()
        self._buffers = [ChannelBuffer(self._mixer, n, keeps_time=True) for n in range(len(self._volumes))]
        with sdl.audio_locked(self._mixer):  # so that all begin with the same buffer of the device
            for buffer, volume in zip(self._buffers, self._volumes, strict=True):
                buffer.play(0, volume)
            self._polled = perf_counter()
        self._clock, self._writer = DeviceClock(self._rate, self._polled), BufferWriter(self._rate)

    def _follow_buffers(self) -> bool:
        """Keep each buffer queued and replace any that is lost. False if the clock cannot be trusted."""
        clock, slack = self._clock, OUT_OF_STEP * self._rate
        for number in range(len(self._volumes)):
            if not (channel := self._channel(number)):
                continue
            buffer = self._buffers[number]
            edge = buffer.edge
            if buffer.handed_over(channel):
                # The device's first read may be its largest, and a late buffer's start is as uncertain.
                unsure = edge <= LARGEST_BUFFER or not buffer.keeps_time
                if clock.head < edge - slack - unsure * LARGEST_BUFFER:
                    return False
                if buffer.keeps_time:
                    clock.passed(edge)
            elif clock.head > edge + slack + LARGEST_BUFFER:
                return False
        return any(buffer.keeps_time for buffer in self._buffers)

    def _channel(self, number: int) -> Any:
        """A group's channel. If it is new, stopped, stolen or being faded, start another and return None."""
        if number < len(self._buffers):
            claim = self._buffers[number].claim
            if (channel := claim.playing()) and channel.get_volume() == self._volumes[number]:
                return channel
            if channel and not claim.fading_out():
                if self._writer:
                    self._volumes[number] = channel.get_volume()
                return channel
            self._read_volumes()
            claim.release()
        late = ChannelBuffer(self._mixer, number, keeps_time=False)
        late.play(int(self._clock.head) - FIRST_BUFFER, self._volumes[number])
        self._buffers[number : number + 1] = [late]
        return None

    def _read_volumes(self) -> None:
        """Remember what the game has set our channels to, for when we next start one."""
        volumes = {number: buffer.claim.volume() for number, buffer in enumerate(self._buffers)}
        known = {number: volume for number, volume in volumes.items() if volume is not None}
        # When a Sound ends in mid-fade, SDL leaves its channel at that volume, which we must not keep. The game's
        # own setting can be told apart: it is the same on every channel, and leaves the heartbeat playing.
        unfaded = self._heartbeat.claim.playing() or self._heartbeat.expired(self._polled)
        if len(set(known.values())) == 1 and (unfaded or len(known) > 1):
            for number, volume in known.items():
                self._volumes[number] = volume

    def _schedule_play_out(self, signal: Signal) -> None:
        """Leave the thread what it needs to finish the one-shots, in case this was the last update."""
        shots, writer, clock = signal.one_shots(), self._writer, self._clock
        if not shots:
            return
        if writer:
            sounding, waiting = shots.split()
            remainders = [Remainder(sounding, writer.committed, writer.fade_start), Remainder(waiting)]
            stalled_at = writer.committed + round(STALLED * self._rate)
        else:
            remainders, stalled_at = [Remainder(shots)], clock.safe_head() + round(LONGEST_GAP * self._rate)
            for number in range(len(self._volumes)):
                self._channel(number)
        end = stalled_at + round((shots.seconds_left + 0.5) * self._rate)  # the thread may wake late
        for number in sorted(shots.groups):
            self._buffers[number].reserve(end)
        remainders = [remainder for remainder in remainders if remainder.shots]
        self._play_out.schedule(
            remainders, self._buffers, lambda: clock.safe_head(perf_counter()), stalled_at
        )

    def _resume(self, signal: Signal, played_out: list[Remainder]) -> None:
        """Have the mix go on from where the thread has brought these one-shots."""
        head = self._clock.safe_head()
        frame = self._writer.catch_up(signal, head) if self._writer else head + SAFETY * self._rate
        for remainder in played_out:
            assert remainder.origin is not None
            signal.seek(remainder.shots, max(frame - remainder.origin, 0) / self._rate)

    def _replace_heartbeat(self, now: float, keep_buffers: bool) -> None:
        claim = self._heartbeat.claim
        stolen = (channel := claim.channel()) and channel.get_busy() and not claim.playing()
        claim.release()
        if not (stolen or keep_buffers):
            # The game has stopped every channel, which can start our queued Sounds early.
            self._release_buffers()
            self._writer, self._wait_for_beat = None, False
        self._heartbeat = DeviceHeartbeat(self._mixer, now)

    def _fade_out(self) -> None:
        head = self._clock.safe_head()
        playing = [buffer for buffer in self._buffers if not buffer.is_blank and buffer.claim.playing()]
        sounding = [buffer for buffer in playing if buffer.written > head]
        fade_out(sounding, head + round(SAFETY * self._rate))
        waits = [LATE + (buffer.written - head) / self._rate for buffer in playing if not buffer.keeps_time]
        if (wait := max([FADE_HEARD if sounding else 0.0, *waits])) > 0:
            self._restart_after = (
                perf_counter() + wait + self._clock.margin + min(self._heartbeat.period, 0.2)
            )
        self._writer = None

    def _release_buffers(self) -> None:
        if self._mixer.get_init():
            self._read_volumes()
        for buffer in self._buffers:
            buffer.claim.release()
        self._buffers = []
