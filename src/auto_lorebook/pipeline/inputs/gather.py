"""Reads everything that is given before any is stored, so that one bad file writes nothing."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.lore.privacy import is_plainly_private, is_private, is_private_aside
from auto_lorebook.pipeline.inputs.chapters import chapters_of
from auto_lorebook.pipeline.inputs.evening import Evening
from auto_lorebook.pipeline.inputs.files import files_in, read_file, read_stream
from auto_lorebook.pipeline.inputs.offsets import RECORDING_INFO, is_recording_info
from auto_lorebook.pipeline.inputs.recordings import (
    belong_together,
    evenings,
    joined,
    loose_tracks,
    of_tracks,
)
from auto_lorebook.pipeline.inputs.tracks import merged_tracks
from auto_lorebook.pipeline.inputs.upload import Notify, ReadOptions, Upload
from auto_lorebook.pipeline.inputs.youtube import captions, video_id

_STANDARD_INPUT = "standard input"
_LINK = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


def gather(
    names: Sequence[str], how: ReadOptions, notify: Notify, stdin: Callable[[], BinaryIO]
) -> list[Upload | Evening]:
    """`notify` hears of each file in a folder that is passed over."""
    found = _tracks(names, how, notify) if how.tracks and names else []
    found = found or [*loose_tracks([Path(name).expanduser() for name in names], how)]
    if not found:
        found = [each for name in dict.fromkeys(names) for each in _given(name, how, notify, stdin)]
    found = _parts_joined(found, how, notify)
    found = [replace(each, position=position) for position, each in enumerate(found)]
    if not how.chapters:
        return found
    return [
        chapter
        for each in found
        for chapter in (chapters_of(each, notify) if isinstance(each, Upload) else [each])
    ]


def _tracks(names: Sequence[str], how: ReadOptions, notify: Notify) -> list[Upload | Evening]:
    """Nothing for Craig's downloads, which say for themselves that they are tracks."""
    paths = [Path(name).expanduser() for name in names]
    recorded = [evenings(path, how) for path in paths]
    if not all(recorded):
        return [merged_tracks(paths, how, notify)]
    tapes = [t for found in recorded for e in found for part in e.parts for t in part.tapes]
    if any(tape.media.member for tape in tapes) or (tapes[0].speaker and not how.offsets):
        return []
    return [of_tracks([tape.media.path for tape in tapes], how, notify)]


def _parts_joined(
    found: Sequence[Upload | Evening], how: ReadOptions, notify: Notify
) -> list[Upload | Evening]:
    if how.parts and not all(isinstance(each, Evening) and each.parts for each in found):
        raise LoreError("--parts joins recordings on this machine. Leave it out for anything else.")
    groups: list[Upload | list[Evening]] = []
    for each in found:
        if isinstance(each, Upload):
            groups.append(each)
            continue
        lists = (group for group in groups if isinstance(group, list))
        if group := next((g for g in lists if how.parts or belong_together(g[-1], each)), None):
            group.append(each)
        else:
            groups.append([each])
    for parts in (g for g in groups if isinstance(g, list) and len(g) > 1 and not how.parts):
        names = ", ".join(part.name for part in parts)
        notify(f"{names} look like parts of one evening, so they make one source.")
    return [
        group
        if isinstance(group, Upload)
        else joined(group, as_given=how.parts)
        if group[1:]
        else group[0]
        for group in groups
    ]


def _given(
    name: str, how: ReadOptions, notify: Notify, stdin: Callable[[], BinaryIO]
) -> Sequence[Upload | Evening]:
    if name == "-":
        data = read_stream(stdin())
        return [Upload(_STANDARD_INPUT, data, how.read(data, _STANDARD_INPUT))]
    if video := video_id(name):
        return [captions(video, how)]
    if _LINK.match(name):
        from auto_lorebook.pipeline.inputs.web import web_page, web_recording

        return [web_recording(name, how) or web_page(name, how)]
    path = Path(name).expanduser()
    if recorded := evenings(path, how):
        return recorded
    if not path.is_dir():
        return [_file(path, how)]
    if not (found := list(_folder(path, how, notify))):
        raise FileError(name, "this folder holds no file that can be read.")
    return found


def _file(path: Path, how: ReadOptions, within: Sequence[str] = ()) -> Upload:
    """`within` are the folders between it and the one that was given."""
    data = read_file(path)
    document = how.read(data, str(path))
    # A track or a transcript may be named after the game master who speaks in it.
    is_spoken = any(turn.speaker or turn.start is not None for turn in document.turns)
    near = [path.stem, *path.absolute().parts[-3:-1]]
    marks = [*filter(is_private, within), *filter(is_plainly_private, near)]
    mark = next((name for name in marks if not is_spoken or is_private_aside(name)), None)
    if mark:
        document.warnings.append(
            f'{path}: "{mark}" looks private, so players will see nothing that comes from it.'
        )
    return Upload(path.name, data, document, secret=bool(mark))


def _folder(folder: Path, how: ReadOptions, notify: Notify) -> Iterator[Upload]:
    for path in files_in(folder, notify):
        try:
            if path.name.lower().endswith(RECORDING_INFO) and is_recording_info(read_file(path)):
                raise FileError(str(path), "it only describes Craig's recording.")
            yield replace(_file(path, how, path.relative_to(folder).parts[:-1]), in_bulk=True)
        except FileError as problem:
            notify(f"Skipped {problem}")
