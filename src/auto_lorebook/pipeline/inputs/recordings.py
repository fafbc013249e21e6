"""Finds the recordings among what is given, and which of them are parts of one evening."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from auto_lorebook.audio import need_extra
from auto_lorebook.audio.media import Media, is_media
from auto_lorebook.lore.errors import FileError
from auto_lorebook.pipeline.inputs.craig import TRACK, craig_part, in_zip, is_craigs
from auto_lorebook.pipeline.inputs.evening import Evening, Part, Tape
from auto_lorebook.pipeline.inputs.files import files_in, natural_key
from auto_lorebook.pipeline.inputs.offsets import Recorded, track_offsets
from auto_lorebook.pipeline.inputs.tracks import speaker_of
from auto_lorebook.pipeline.inputs.upload import Notify, ReadOptions

_PART = re.compile(r"[\W_]*(?<![a-z])(?:part|pt)[\W_]*\d{1,2}(?!\d)(?: of \d+)?\)?", re.IGNORECASE)
_ONE_EVENING = timedelta(hours=8)


def recordings_in(folder: Path) -> list[Path]:
    """At any depth; or none, if it holds anything to read, which is then what is wanted."""
    files = files_in(folder, lambda _: None, recordings=True)
    sounds = [path for path in files if is_media(path.name)]
    return sounds if all(is_media(path.name) or is_craigs(path.name) for path in files) else []


def evenings(path: Path, how: ReadOptions) -> list[Evening]:
    """Nothing, if `path` is no recording."""
    if path.is_dir():
        sounds = recordings_in(path)
        folders = dict.fromkeys(sound.parent for sound in sounds)
        return [
            e for f in folders for e in _of_folder(f, [s for s in sounds if s.parent == f], how)
        ]
    if path.suffix.lower() == ".zip" and path.is_file() and not how.format:
        return _of_zip(path, how)
    return (
        [_of_file(path, how)] if is_media(path.name) and path.is_file() and not how.format else []
    )


def _of_file(path: Path, how: ReadOptions) -> Evening:
    return Evening(path.name, path.stem, [Part([Tape(Media(path))])], language=how.language)


def _of_folder(folder: Path, sounds: Sequence[Path], how: ReadOptions) -> list[Evening]:
    others = [path for path in folder.iterdir() if is_craigs(path.name) and path.is_file()]
    name = folder.resolve().name
    is_craig = others or name.lower().startswith("craig") or (folder / "raw.dat").exists()
    if not (is_craig and any(TRACK.fullmatch(sound.name) for sound in sounds)):
        return [replace(_of_file(sound, how), in_bulk=True) for sound in sounds]
    part = craig_part(list(map(Media, [*sounds, *others])), own_transcript=not how.transcribe)
    return [_of_craig(name, name, part, how)]


def loose_tracks(paths: Sequence[Path], how: ReadOptions) -> list[Evening]:
    """Some of the tracks in Craig's folder, as one who leaves out a music bot gives them."""
    are_tracks = all(TRACK.fullmatch(p.name) and is_media(p.name) and p.is_file() for p in paths)
    if not (are_tracks and len({path.parent for path in paths}) == 1) or how.parts or how.format:
        return []
    found = _of_folder(paths[0].parent, paths, replace(how, transcribe=True))
    return found if found[0].parts[0].tapes[0].speaker else []


def _of_zip(path: Path, how: ReadOptions) -> list[Evening]:
    files = sorted(in_zip(path), key=lambda file: natural_key(file.member or ""))
    part = craig_part(files, own_transcript=not how.transcribe)
    if not (part.tapes or part.transcript):
        raise FileError(str(path), "this zip holds no recording. Unpack it, and give its files.")
    if len(part.tapes) > 1 and part.tapes[0].speaker is None:
        raise FileError(
            str(path),
            "its recordings are not named as Craig's tracks are. Unpack it, and give the folder "
            "with --tracks if each is one speaker's, or with --parts if they follow each other.",
        )
    return [_of_craig(path.name, path.name.partition(".")[0], part, how)]


def _of_craig(name: str, title: str, part: Part, how: ReadOptions) -> Evening:
    evening = Evening(name, title, [part], language=how.language)
    is_unnamed = evening.date and title.lower().startswith("craig")
    return replace(evening, title=f"Game of {evening.date}") if is_unnamed else evening


def of_tracks(files: Sequence[Path], how: ReadOptions, notify: Notify) -> Evening:
    """Each file is one speaker's."""
    need_extra()
    from auto_lorebook.audio.sound import duration

    recorded = [Recorded(file, speaker_of(file), duration(Media(file))) for file in files]
    offsets = track_offsets(recorded, how.offsets or (), notify)
    tapes = [Tape(Media(r.path), r.speaker, at) for r, at in zip(recorded, offsets, strict=True)]
    name = files[0].resolve().parent.name or "Tracks"
    return Evening(name, name, [Part(tapes)], language=how.language)


def belong_together(first: Evening, second: Evening) -> bool:
    """They are named as parts of one thing, or the recorder was restarted."""
    if not (first.parts and second.parts):
        return False
    if (began := first.parts[-1].started) and (again := second.parts[0].started):
        return timedelta(0) < abs(again - began) < _ONE_EVENING
    stems = [Path(evening.name).stem for evening in (first, second)]
    return all(map(_PART.search, stems)) and len({_PART.sub("", stem) for stem in stems}) == 1


def joined(parts: Sequence[Evening], *, as_given: bool) -> Evening:
    ordered = parts if as_given else sorted(parts, key=lambda part: natural_key(part.name))
    runs = [run for part in ordered for run in part.parts]
    if all(run.started for run in runs):
        runs.sort(key=lambda run: run.started.timestamp() if run.started else 0)
    title = _PART.sub("", ordered[0].title) or ordered[0].title
    return replace(ordered[0], title=title, parts=runs)
