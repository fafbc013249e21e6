"""An audio or video file, alone or in a zip, which is only ever read a little at a time."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from auto_lorebook.lore.errors import FileError

SUFFIXES = frozenset(
    "3gp aac aif aifc aiff amr avi caf flac m4a m4b m4v mka mkv mov mp2 mp3 mp4 mpeg mpg oga ogg "
    "ogv opus wav webm wma wmv flv".split()
)
# What reading a zip raises when it is damaged, locked, or packed in a way that Python lacks.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError)


def is_media(name: str) -> bool:
    return name.rpartition(".")[2].lower() in SUFFIXES and "." in name


@dataclass(frozen=True)
class Media:
    path: Path
    member: str | None = None  # its name within the zip at `path`

    @property
    def name(self) -> str:
        return self.member.rpartition("/")[2] if self.member else self.path.name

    def __str__(self) -> str:
        return f"{self.path} ({self.member})" if self.member else str(self.path)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            try:
                if self.member is None:
                    yield stack.enter_context(self.path.open("rb"))
                else:
                    archive = stack.enter_context(zipfile.ZipFile(self.path))
                    yield stack.enter_context(archive.open(self.member))
            except OSError as error:
                raise FileError(str(self), f"cannot be read ({error.strerror}).") from None
            except ZIP_FAULTS:
                if self.member is None:
                    raise
                problem = "it cannot be unpacked. Download the zip again, or unpack it yourself."
                raise FileError(str(self), problem) from None

    def sha256(self) -> str:
        with self.opened() as file:
            assert isinstance(file, io.BufferedIOBase)
            return hashlib.file_digest(file, "sha256").hexdigest()
