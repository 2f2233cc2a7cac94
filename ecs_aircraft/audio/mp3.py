"""MP3 files that have no Xing or Info header.

Without one, libsndfile guesses the length from the first frame, and cuts a variable-rate file short. Nor can
it remove the silence that the encoder put round the sound.
"""

import struct
from collections.abc import Iterator

import numpy as np

from ..arrays import Samples

MOST_PADDING = 3 * 1152
"""Frames of silence at one end that an encoder may have added. More is part of the sound."""
SMEAR = 576
"""Frames next to that silence which the encoder has blurred."""

_RATES = 44100, 48000, 32000
_KILOBITS = {
    True: (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    False: (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}
"""By bit rate index, for MPEG 1 and for the later versions."""


def with_length_header(content: bytes) -> bytes | None:
    """The file's MPEG frames, behind a Xing header that counts them. None if it has a header already."""
    frames = list(_frames(content))
    if not frames or any(tag in frames[0][:48] for tag in (b"Xing", b"Info")):
        return None
    first = frames[0]
    # The first frame's header, but with no checksum, and at a bit rate that leaves room for the tag.
    header = bytes([0xFF, first[1] | 1, 0x90 | first[2] & 0x0C, first[3]])
    mpeg1, mono = first[1] & 0x18 == 0x18, first[3] >> 6 == 3
    side_information = (17 if mono else 32) if mpeg1 else (9 if mono else 17)
    xing = header + bytes(side_information) + b"Xing" + struct.pack(">2I", 1, len(frames))
    return xing.ljust(_frame_size(header), b"\0") + b"".join(frames)


def without_padding(samples: Samples) -> tuple[int, int] | None:
    """The part of `[frames, channels]` between the encoder's silences. None if the sound has its own."""
    if len(samples) < 4 * MOST_PADDING:
        return None
    silences = []
    for inwards in samples, samples[::-1]:
        size = np.abs(inwards[: 2 * MOST_PADDING]).max(axis=1)
        if size[MOST_PADDING:].max() <= 0.05 * np.abs(samples).max():
            return None
        silences.append(int((size > 0.25 * size[MOST_PADDING:].max()).argmax()))
    if max(silences) > MOST_PADDING:
        return None
    return silences[0] + SMEAR, len(samples) - silences[1] - SMEAR


def _frames(content: bytes) -> Iterator[bytes]:
    """Each Layer III frame, leaving out tags and other bytes between them."""
    at, in_step = 0, False
    while at + 10 < len(content):
        if content[at : at + 3] == b"ID3":
            at += 10 + sum(byte << 7 * place for place, byte in enumerate(content[at + 9 : at + 5 : -1]))
            continue
        size = _frame_size(content[at : at + 4])
        # Other bytes can look like one header by chance, but hardly like two in a row.
        in_step = size > 0 and (in_step or _frame_size(content[at + size : at + size + 4]) > 0)
        if in_step:
            yield content[at : at + size]
        at += size if in_step else 1


def _frame_size(header: bytes) -> int:
    """In bytes, or 0 if these four are not the header of a Layer III frame."""
    if len(header) < 4 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2:
        return 0
    version, rate_index = header[1] >> 3 & 3, header[2] >> 2 & 3
    kilobits = _KILOBITS[version == 3][header[2] >> 4]
    if version == 1 or rate_index == 3 or not kilobits:
        return 0
    rate = _RATES[rate_index] // {3: 1, 2: 2, 0: 4}[version]
    return (144_000 if version == 3 else 72_000) * kilobits // rate + (header[2] >> 1 & 1)
