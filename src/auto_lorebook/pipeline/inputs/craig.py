"""A download from Craig, the Discord recorder: a zip or a folder, with a track for each speaker."""

import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from auto_lorebook.audio.media import ZIP_FAULTS, Media, is_media
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.record import one_line
from auto_lorebook.pipeline.inputs.evening import MAX_RECORDING_BYTES, Part, Tape
from auto_lorebook.pipeline.inputs.files import read_stream
from auto_lorebook.pipeline.inputs.offsets import start_time
from auto_lorebook.readers.decoding import decode
from auto_lorebook.readers.detect import read_document
from auto_lorebook.readers.document import Document
from auto_lorebook.readers.source_file import NoTextError

MAX_ZIP_FILES = 500
TRACK = re.compile(r"(\d{1,3})-(.+)\.\w+")
_INFO = re.compile(r"(.+-)?info\.txt", re.IGNORECASE)
_TRANSCRIPTS = ("transcription.vtt", "transcription.srt", "transcription.txt")
# A username, its old discriminator and an id; or a display name, and then all that.
_LISTED = re.compile(r"\s+(?:.* \()?(?P<user>[^()#]+)#\d{1,4}\)? \(\d+\)\s*")


def is_craigs(name: str) -> bool:
    """Whether a file is one that comes with the tracks."""
    return bool(_INFO.fullmatch(name)) or name.lower() in _TRANSCRIPTS


def in_zip(path: Path) -> list[Media]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (*ZIP_FAULTS, OSError, ValueError):
        raise FileError(str(path), "this zip is damaged. Download it again.") from None
    if len(members) > MAX_ZIP_FILES or sum(m.file_size for m in members) > MAX_RECORDING_BYTES:
        raise FileError(
            str(path),
            f"a zip may hold at most {MAX_ZIP_FILES} files and {MAX_RECORDING_BYTES // 10**9} GB "
            "once unpacked. Unpack it yourself and give the folder, or download it as FLAC.",
        )
    names = (member.filename for member in members if not member.is_dir())
    return [Media(path, name) for name in names if not PurePosixPath(name).name.startswith(".")]


def craig_part(files: Sequence[Media], *, own_transcript: bool) -> Part:
    """`files` are all that came in one download."""
    found = next((file for file in files if _INFO.fullmatch(file.name)), None)
    info = decode(_read(found), str(found)).text if found else ""
    listed = info.partition("Tracks:")[2].partition("Notes:")[0].strip("\r\n").splitlines()
    users = {
        n: user["user"] for n, line in enumerate(listed, 1) if (user := _LISTED.fullmatch(line))
    }
    sounds = [file for file in files if is_media(file.name)]
    tracks = {file: track for file in sounds if (track := TRACK.fullmatch(file.name))}
    tapes = [Tape(file, _speaker(track, users)) for file, track in tracks.items()]
    transcript = _transcript(files) if own_transcript or not sounds else None
    return Part(tapes or [Tape(file) for file in sounds], start_time(info), transcript)


def _speaker(track: re.Match[str], users: dict[int, str]) -> str:
    """A file's name has underscores for dots, and may end in a number that is no part of it."""
    user = users.get(int(track[1]), "")
    if user and track[2].startswith(re.sub(r"[^A-Za-z0-9]", "_", user)):
        return one_line(user)
    return one_line(re.sub(r"(?<=.)(_0|_\d{4})$", "", track[2]))


def _transcript(files: Sequence[Media]) -> Document | None:
    for file in (file for name in _TRANSCRIPTS for file in files if file.name.lower() == name):
        with suppress(NoTextError):
            return read_document(
                _read(file), f"{file.path}/{file.name}" if file.member else str(file)
            )
    return None


def _read(file: Media) -> bytes:
    with file.opened() as stream:
        return read_stream(stream)
