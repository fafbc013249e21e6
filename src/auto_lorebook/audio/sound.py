"""Decodes a recording to one channel at Whisper's rate, by PyAV, which needs no ffmpeg program."""

import io
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from auto_lorebook.audio.media import Media
from auto_lorebook.lore.errors import FileError

RATE = 16_000
MAX_HOURS = 24
Samples = NDArray[np.float32]

_GAP = 0.5  # seconds by which a frame's time may run ahead before silence is put in
# Not those, such as playlists, that could name another file or an address for FFmpeg to open.
_FORMATS = "aac,aiff,amr,asf,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav"
_DAMAGED = "it is damaged, or is not a recording. Check that it plays, and export it again."


@contextmanager
def _audio_of(media: Media) -> Iterator[tuple[Any, Any]]:
    with media.opened() as file:
        if not file.read(1) or file.seek(0):
            raise FileError(str(media), "the file is empty. Check that its download finished.")
        # By its name where it has one, since PyAV prints whatever error a Python file raises.
        source = file if media.member else f"file:{media.path.absolute()}"
        try:
            with av.open(
                source, "r", options={"format_whitelist": _FORMATS}, metadata_errors="ignore"
            ) as container:
                if not container.streams.audio:
                    raise FileError(str(media), "it has no audio. Export it again with its sound.")
                yield container, container.streams.audio[0]
        except av.FFmpegError:
            raise FileError(str(media), _DAMAGED) from None


def duration(media: Media) -> float:
    """In seconds. A file that was streamed, as Craig's are, may not say, and is then counted."""
    with _audio_of(media) as (container, stream):
        if container.duration and container.format.name != "aac":  # which has only a guess
            seconds = float(container.duration / av.time_base)
        else:
            ends = (
                (p.pts or 0) + (p.duration or 0) for p in _packets(container, stream, lambda: None)
            )
            seconds = float(max(ends, default=0) * stream.time_base)
    if seconds > MAX_HOURS * 3600:
        raise FileError(str(media), f"it lasts over {MAX_HOURS} hours. Cut it into games.")
    return seconds


def blocks(
    media: Media, start: int = 0, damaged: Callable[[float], None] = lambda at: None
) -> Iterator[Samples]:
    """From sample `start` on. What cannot be decoded is silence, so that later times stay right."""
    at, total = 0, 0

    def note() -> None:
        damaged(at / RATE)

    with _audio_of(media) as (container, stream):
        for time, block in _decoded(container, stream, note):
            missing = 0 if time is None else min(round(time * RATE), MAX_HOURS * 3600 * RATE) - at
            if missing > _GAP * RATE and container.format.name == "flac":  # others may pause
                note()
            gaps = range(missing, 0, -RATE) if missing > _GAP * RATE else ()
            for part in (*(_silence(min(left, RATE)) for left in gaps), block):
                if at + len(part) > start:
                    yield part[max(start - at, 0) :]
                at += len(part)
            total += len(block)
        is_guess = container.format.name in ("aac", "mp3")
        if not is_guess and (stream.duration or 0) * stream.time_base > at / RATE + 2:
            note()
    if not total:
        raise FileError(str(media), _DAMAGED)


def _silence(length: int) -> Samples:
    return np.broadcast_to(np.float32(0), length)


def _decoded(
    container: Any, stream: Any, damaged: Callable[[], None]
) -> Iterator[tuple[float | None, Samples]]:
    zero = (container.start_time or 0) / av.time_base
    resampler, form = av.AudioResampler("flt", "mono", RATE), None
    for packet in _packets(container, stream, damaged):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            damaged()
            continue
        for frame in frames:
            if form != (form := (frame.format.name, frame.layout.name, frame.rate)):
                resampler = av.AudioResampler("flt", "mono", RATE)
            time, frame.pts = None if frame.time is None else frame.time - zero, None
            for mono in resampler.resample(frame):
                yield time, mono.to_ndarray().reshape(-1).astype(np.float32, copy=False)


def _packets(container: Any, stream: Any, damaged: Callable[[], None]) -> Iterator[Any]:
    try:
        yield from container.demux(stream)
    except av.FFmpegError:
        damaged()


def clip(media: Media, start: float, end: float) -> Samples:
    """Exactly that long, with silence wherever the recording has nothing."""
    found = np.zeros(round((end - start) * RATE), np.float32)
    with _audio_of(media) as (container, stream):
        if start > 1:
            zero = container.start_time or 0
            container.seek(int((start - 1) * av.time_base) + zero)
        at = None
        for time, block in _decoded(container, stream, lambda: None):
            at = round(((time or 0) - start) * RATE) if at is None else at
            if at >= len(found):
                break
            part = block[max(-at, 0) : len(found) - at]
            found[max(at, 0) : max(at, 0) + len(part)] = part
            at += len(block)
    return found


def as_wav(samples: Samples) -> bytes:
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return data.getvalue()
