"""Merges one transcript for each speaker into one source, by time. The originals are all kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path

from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.lore.source import Track
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.pipeline.inputs.files import files_in, natural_key, read_file
from auto_lorebook.pipeline.inputs.offsets import RECORDING_INFO, Recorded, track_offsets
from auto_lorebook.pipeline.inputs.upload import Notify, ReadOptions, Upload
from auto_lorebook.readers.detect import read_document
from auto_lorebook.readers.formats.vtt import DOUBT_NOTE
from auto_lorebook.readers.source_file import NoTextError

_SUFFIXES = re.compile(
    r"(?:\.(?:aac|flac|m4a|mp3|mp4|oga|ogg|opus|wav|webm|words|transcript|[a-z]{2}))*\.\w+$",
    re.IGNORECASE,
)
# Craig numbers each track, and may end its name with Discord's discriminator.
_CRAIG = re.compile(r"\d{1,3}-(.+?)(?:_0|_\d{4})?")
_DIARISED = re.compile(r"speaker[ _]?\d", re.IGNORECASE)
# Whisper writes each recording in all of these. The first knows most about its own mistakes.
_BEST_FIRST = (".json", ".vtt", ".srt", ".tsv", ".csv")


@dataclass
class _Heard:
    path: Path
    data: bytes
    turns: list[Turn]
    warnings: list[str]
    encoding: str | None = None


def merged_tracks(paths: Sequence[Path], how: ReadOptions, notify: Notify) -> Upload:
    files = [
        file for path in paths for file in (_tracks_in(path, notify) if path.is_dir() else [path])
    ]
    files = sorted({file.resolve(): file for file in files}.values(), key=_order)
    heard = [_hear(file, how) for file in files]
    if not any(track.turns for track in heard):
        raise LoreError(
            "No text was found in any track. Transcribe each to SRT, VTT or JSON first."
        )
    recorded = [Recorded(each.path, speaker_of(each.path), _length(each.turns)) for each in heard]
    offsets = track_offsets(recorded, how.offsets or (), notify)
    names = _stored_names(files)
    tracks = [
        Track(file=names[t.path], speaker=speaker_of(t.path), offset=offset, encoding=t.encoding)
        for t, offset in zip(heard, offsets, strict=True)
    ]
    data = _merged(heard, tracks).encode()
    title = _common_folder(files).name or "Tracks"
    document = read_document(data, title, format="vtt")
    document.title, document.warnings = title, [w for track in heard for w in track.warnings]
    originals = {names[track.path]: track.data for track in heard}
    return Upload(title, data, document, tracks=tracks, originals=originals)


def _order(path: Path) -> tuple[tuple[str, str], ...]:
    return tuple(map(natural_key, path.resolve().parts))


def _stem(path: Path) -> str:
    return _SUFFIXES.sub("", path.name) or path.name


def speaker_of(path: Path) -> str:
    craig = _CRAIG.fullmatch(_stem(path))
    return " ".join((craig[1] if craig else _stem(path)).split())


def _tracks_in(folder: Path, notify: Notify) -> list[Path]:
    files = [path for path in files_in(folder, notify) if path.name.lower() != RECORDING_INFO]
    numbered = any(_CRAIG.fullmatch(_stem(path)) for path in files)
    chosen: dict[tuple[Path, str], Path] = {}
    for path in sorted(files, key=_preference):
        is_merged = _stem(path).lower() == "transcript" and path.suffix == ".txt"
        if is_merged or _stem(path).lower() == "transcription":
            notify(f"Skipped {path}: it is merged already.")
        elif numbered and path.suffix.lower() not in _BEST_FIRST and not _CRAIG.match(path.name):
            notify(f"Skipped {path}: it is not named as the tracks are.")
        elif (best := chosen.setdefault((path.parent, _stem(path)), path)) != path:
            notify(f"Skipped {path}: {best.name} is the same track.")
    return list(chosen.values())


def _preference(path: Path) -> int:
    return (*_BEST_FIRST, path.suffix.lower()).index(path.suffix.lower())


def _hear(path: Path, how: ReadOptions) -> _Heard:
    data = read_file(path)
    try:
        document = how.read(data, str(path))
    except NoTextError:
        return _Heard(path, data, [], [f"{path}: nothing is said on this track."])
    if all(turn.start is None for turn in document.turns):
        problem = "this track has no times to merge it by. Transcribe it to SRT, VTT or JSON."
        raise FileError(str(path), problem)
    timed = [turn for turn in document.turns if turn.start is not None]
    if document.format in ("srt", "vtt") and b"<v" not in data:
        timed = list(_labels_restored(timed, speaker_of(path)))
    return _Heard(path, data, timed, document.warnings, document.encoding)


def _labels_restored(turns: Sequence[Turn], speaker: str) -> Iterator[Turn]:
    """A track has one speaker, so what was taken for another's `Name:` was said aloud."""
    above = None
    for turn in turns:
        label = turn.speaker or speaker
        theirs = label.casefold() == speaker.casefold() or _DIARISED.match(label)
        yield turn if theirs or label == above else replace(turn, text=f"{label}: {turn.text}")
        above = label


def _length(turns: Sequence[Turn]) -> float:
    return max((turn.end or turn.start or 0.0 for turn in turns), default=0.0)


def _common_folder(files: Sequence[Path]) -> Path:
    folders = [file.absolute().parent.resolve() for file in files]
    shared = (
        f for f in (folders[0], *folders[0].parents) if all(o.is_relative_to(f) for o in folders)
    )
    return next(shared, Path())


def _stored_names(files: Sequence[Path]) -> dict[Path, str]:
    """Under their own names, in a numbered folder each if they come from several."""
    folders = list(dict.fromkeys(file.parent for file in files))
    return {
        file: f"tracks/{folders.index(file.parent) + 1}/{file.name}"
        if folders[1:]
        else f"tracks/{file.name}"
        for file in files
    }


def _merged(heard: Sequence[_Heard], tracks: Sequence[Track]) -> str:
    pairs = zip(heard, tracks, strict=True)
    return as_captions(
        [placed(t, track.offset, track.speaker) for h, track in pairs for t in h.turns]
    )


def placed(turn: Turn, offset: float, speaker: str | None) -> Turn:
    start = turn.start or 0.0
    return replace(turn, speaker=speaker, start=start + offset, end=(turn.end or start) + offset)


def as_captions(turns: Sequence[Turn]) -> str:
    return "\n".join(["WEBVTT\n", *map(_cue, sorted(turns, key=lambda turn: turn.start or 0.0))])


def _cue(turn: Turn) -> str:
    note = f"{DOUBT_NOTE}{turn.doubt}\n\n" if turn.doubt else ""
    voice, text = (escape(words or "", quote=False) for words in (turn.speaker, turn.text))
    return f"{note}{_stamp(turn.start)} --> {_stamp(turn.end)}\n<v {voice}>{text}\n"


def _stamp(seconds: float | None) -> str:
    whole, thousandths = divmod(round((seconds or 0.0) * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{thousandths:03}"
