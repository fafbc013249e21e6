"""Reads everything that is given before any is stored, so that one bad file writes nothing."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from auto_lorebook.lore.errors import FileError
from auto_lorebook.pipeline.inputs.chapters import chapters_of
from auto_lorebook.pipeline.inputs.files import files_in, read_file, read_stream
from auto_lorebook.pipeline.inputs.tracks import merged_tracks
from auto_lorebook.pipeline.inputs.upload import Notify, ReadOptions, Upload
from auto_lorebook.pipeline.inputs.youtube import captions, video_id

_STANDARD_INPUT = "standard input"
_LINK = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


def gather(
    names: Sequence[str], how: ReadOptions, notify: Notify, stdin: Callable[[], BinaryIO]
) -> list[Upload]:
    """`notify` hears of each file in a folder that is passed over."""
    if how.tracks and names:
        return [merged_tracks([Path(name).expanduser() for name in names], how, notify)]
    found = [each for name in dict.fromkeys(names) for each in _uploads(name, how, notify, stdin)]
    found = [replace(upload, position=position) for position, upload in enumerate(found)]
    if not how.chapters:
        return found
    return [each for upload in found for each in chapters_of(upload, notify)]


def _uploads(
    name: str, how: ReadOptions, notify: Notify, stdin: Callable[[], BinaryIO]
) -> list[Upload]:
    if name == "-":
        data = read_stream(stdin())
        return [Upload(_STANDARD_INPUT, data, how.read(data, _STANDARD_INPUT))]
    if video := video_id(name):
        return [captions(video, how)]
    if _LINK.match(name):
        from auto_lorebook.pipeline.inputs.web import web_page

        return [web_page(name, how)]
    path = Path(name).expanduser()
    if not path.is_dir():
        return [_file(path, how)]
    if not (found := list(_folder(path, how, notify))):
        raise FileError(name, "this folder holds no file that can be read.")
    return found


def _file(path: Path, how: ReadOptions) -> Upload:
    data = read_file(path)
    return Upload(path.name, data, how.read(data, str(path)))


def _folder(folder: Path, how: ReadOptions, notify: Notify) -> Iterator[Upload]:
    for path in files_in(folder, notify):
        try:
            yield replace(_file(path, how), in_bulk=True)
        except FileError as problem:
            notify(f"Skipped {problem}")
