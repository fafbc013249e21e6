"""When each track starts. A recording that was restarted counts from zero again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from auto_lorebook.lore.errors import FileError, LoreError, did_you_mean
from auto_lorebook.lore.transcript import clock, parse_clock
from auto_lorebook.pipeline.inputs.files import read_file
from auto_lorebook.pipeline.inputs.upload import Notify, Offset
from auto_lorebook.readers.decoding import decode

RECORDING_INFO = "info.txt"
_START_TIME = re.compile(r"^Start time:\s*(\S+)", re.IGNORECASE | re.MULTILINE)
_TIME = re.compile(r"[0-9]{1,6}(?:\.[0-9]+)?|[0-9]{1,3}(?::[0-5]?[0-9]){1,2}(?:\.[0-9]+)?")
_LONGEST_BREAK = 100 * 3600


class Recorded(NamedTuple):
    path: Path
    speaker: str
    length: float


def parse_offset(text: str) -> Offset:
    name, _, time = (part.strip() for part in text.rpartition("="))
    if not name or not _TIME.fullmatch(time):
        raise LoreError(
            f'"{text}" is not an offset. Write a track or its folder, then when it starts: '
            "part-2=1:32:10."
        )
    return Offset(name, parse_clock(time))


def track_offsets(
    tracks: Sequence[Recorded], given: Sequence[Offset], notify: Notify
) -> list[float]:
    """As given; or by Craig's start times; or else a restart follows the recording before it."""
    stated = {t.path: offset.seconds for offset in given for t in _named(offset.name, tracks)}
    folders: dict[Path, list[Recorded]] = {}
    for track in tracks:
        folders.setdefault(track.path.parent, []).append(track)
    started = _craig_offsets(list(folders))
    found: dict[Path, float] = {}
    speakers, zero, end = set[str](), 0.0, 0.0
    for folder, group in folders.items():
        unstated = {track.speaker for track in group if track.path not in stated}
        if folder in started:
            zero = started[folder]
        elif speakers & unstated:
            zero = end
            notify(
                f"{folder} looks like a restarted recording, so it is placed at {clock(zero)}, "
                f"after the one before. To set its start, give --offset {folder.name}=H:MM:SS."
            )
        found |= {track.path: stated.get(track.path, zero) for track in group}
        end = max(end, *(found[track.path] + track.length for track in group))
        speakers |= {track.speaker for track in group}
    return [round(found[track.path], 3) for track in tracks]


def _named(name: str, tracks: Sequence[Recorded]) -> list[Recorded]:
    """The tracks at or under a path, or with that file name, folder name or speaker."""
    place = Path(name).expanduser().resolve()
    labels = [(t.path.name, t.path.resolve().parent.name, t.speaker) for t in tracks]
    found = [t for t in tracks if t.path.resolve().is_relative_to(place)]
    found = found or [t for t, known in zip(tracks, labels, strict=True) if name in known]
    if not found:
        hint = did_you_mean(name, (label for known in labels for label in known))
        raise LoreError(f'--offset names "{name}", which is no track or folder of tracks.{hint}')
    return found


def _craig_offsets(folders: Sequence[Path]) -> dict[Path, float]:
    starts = {folder: start for folder in folders if (start := _start_time(folder))}
    if len(starts) < len(folders):
        return {}
    first = min(starts.values())
    offsets = {folder: (start - first).total_seconds() for folder, start in starts.items()}
    if max(offsets.values()) > _LONGEST_BREAK:
        raise LoreError("These recordings began days apart. Ingest each game's folder by itself.")
    return offsets


def _start_time(folder: Path) -> datetime | None:
    with suppress(FileError):
        return start_time(decode(read_file(folder / RECORDING_INFO), RECORDING_INFO).text)
    return None


def start_time(info: str) -> datetime | None:
    """From the text of Craig's `info.txt`."""
    with suppress(ValueError):
        if found := _START_TIME.search(info):
            start = datetime.fromisoformat(found[1])
            return start if start.tzinfo else start.replace(tzinfo=UTC)
    return None


def is_recording_info(data: bytes) -> bool:
    text = data[:4000].replace(b"\0", b"").decode("ascii", errors="ignore")
    return text.startswith("Recording") and start_time(text) is not None
