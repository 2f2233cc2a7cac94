import pytest

from ecs_aircraft.audio import Mixer
from ecs_aircraft.audio.backend import stream


@pytest.fixture(scope="module")
def shared_device(tmp_path_factory):
    """One `Device` for a file of tests, as closing pygame.mixer takes longer than most of them."""
    pygame = pytest.importorskip("pygame", reason="needs pygame or pygame-ce")
    from audio.device import Device

    pygame.mixer.quit()
    with pytest.MonkeyPatch.context() as patch:
        # The disk driver, unlike the dummy one, can be told not to wait for real time.
        patch.setenv("SDL_AUDIODRIVER", "disk")
        patch.setenv("SDL_DISKAUDIOFILE", str(tmp_path_factory.mktemp("device") / "device.raw"))
        patch.setenv("SDL_DISKAUDIODELAY", "1")
        yield Device()
        pygame.mixer.quit()


@pytest.fixture
def device(shared_device, monkeypatch):
    """A `Device` for the test to `open`. Every mixer from its `mixer()` is closed afterwards."""
    device, mixers, make_play_out = shared_device, [], stream.PlayOut

    def play_out(rate):
        device.play_outs.append(make_play_out(rate))
        return device.play_outs[-1]

    def mixer(*args, **options):
        mixers.append(Mixer(*args, **options))
        return mixers[-1]

    device.mixer, device.play_outs = mixer, []
    monkeypatch.setattr(stream, "perf_counter", device.now)
    monkeypatch.setattr(stream, "sleep", device.sleep)
    monkeypatch.setattr(stream, "PlayOut", play_out)
    yield device
    monkeypatch.setattr(stream, "sleep", lambda _: None)
    for each in mixers:
        each.close()
