import pytest

from ecs_aircraft.audio import Mixer
from ecs_aircraft.audio.backend import stream


@pytest.fixture
def device(monkeypatch, tmp_path):
    """A `Device` that is not yet open. Every mixer from its `mixer()` is closed afterwards."""
    pygame = pytest.importorskip("pygame", reason="needs pygame or pygame-ce")
    from audio.device import Device

    pygame.mixer.quit()
    # The disk driver, unlike the dummy one, can be told not to wait for real time.
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "device.raw"))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "1")
    device, mixers, make_play_out = Device(), [], stream.PlayOut

    def play_out(rate):
        device.play_outs.append(make_play_out(rate))
        return device.play_outs[-1]

    def mixer(*args, **options):
        mixers.append(Mixer(*args, **options))
        return mixers[-1]

    device.mixer = mixer
    monkeypatch.setattr(stream, "perf_counter", device.now)
    monkeypatch.setattr(stream, "sleep", device.sleep)
    monkeypatch.setattr(stream, "PlayOut", play_out)
    yield device
    monkeypatch.setattr(stream, "sleep", lambda _: None)
    for each in mixers:
        each.close()
    pygame.mixer.quit()
