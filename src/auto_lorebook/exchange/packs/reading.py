"""Reads a lorepack into memory, trusting nothing in it. No member is ever extracted by its name."""

import io
import json
import re
import stat
import struct
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from auto_lorebook.exchange.packs import manifest as limits
from auto_lorebook.exchange.packs.manifest import FORMAT, MANIFEST, VERSION, Checked, Manifest, Pack
from auto_lorebook.exchange.packs.paths import clashes, kind_of, path_fault
from auto_lorebook.exchange.packs.vectors import decode
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.wording import shortened
from auto_lorebook.store.layout import CONTEXT

_SIGNATURE = re.compile(rb'"format"\s*:\s*"lorepack"')
_CHUNK = 1 << 20
# What `zipfile` raises for one kind of damage or another.
_ZIP_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
)


class _RefusalError(Exception):
    """What is wrong with a pack."""

    def __init__(self, problem: str, remedy: str = "Get a new copy, or export it again.") -> None:
        super().__init__(f"{problem}. Nothing was written. {remedy}")


class _Guarded(io.FileIO):
    """`zipfile` takes in a whole list of members with one read, however long it says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > limits.MAX_LISTING_BYTES:
            raise _too_large()
        return super().read(size)


def _too_large() -> _RefusalError:
    return _RefusalError(
        f"this pack is past the limit of {limits.MAX_FILES:,} files or "
        f"{limits.MAX_BYTES // 1_000_000:,} MB unpacked",
        "Ask for the wiki's folder instead.",
    )


def looks_like_pack(path: Path) -> bool:
    """True of a damaged pack too, wherever there is anything left to tell it by."""
    if not path.is_file():
        return False
    if path.suffix.lower() == f".{FORMAT}":
        return True
    with suppress(_RefusalError, *_ZIP_FAULTS), _Guarded(path) as file:
        head = file.read(200)
        if head[30:].startswith(MANIFEST.encode()) and _SIGNATURE.search(head):
            return True
        with zipfile.ZipFile(file) as archive:
            if CONTEXT in archive.namelist():
                return True
            return bool(_SIGNATURE.search(_unpacked(archive, _manifest_member(archive))))
    return False


def read_pack(path: Path) -> Pack:
    with _Guarded(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive, path.stat().st_size)
        except _RefusalError as refusal:
            raise FileError(str(path), str(refusal)) from None
        except _ZIP_FAULTS:
            damage = _RefusalError("this lorepack is damaged or cut short")
            raise FileError(str(path), str(damage)) from None


def _read(archive: zipfile.ZipFile, packed_size: int) -> Pack:
    # The version comes first, since a later one may allow what this one does not.
    manifest = _manifest(_unpacked(archive, _manifest_member(archive)))
    members = _members(archive, packed_size)
    _check_names(members, manifest)
    for name, member in members.items():
        if member.file_size != manifest.files[name].size:
            raise _RefusalError(f"{_quoted(name)} is damaged: its size and checksum are wrong")
    files = {}
    for name, member in members.items():
        files[name] = _unpacked(archive, member)
        if Checked.of(files[name]) != manifest.files[name]:
            raise _RefusalError(f"{_quoted(name)} is damaged: its checksum is wrong")
    vectors = {}
    for table in manifest.vectors:
        found = decode(files.pop(table.file), table.dimensions) if table.file in files else None
        if found is None:
            raise _RefusalError(f"{_quoted(table.file)} is damaged: it does not hold vectors")
        vectors[table.model] = found
    return Pack(files, vectors)


def _manifest_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    try:
        member = archive.getinfo(MANIFEST)
    except KeyError:
        raise _RefusalError(f"this is damaged or not a lorepack: it has no {MANIFEST}") from None
    if member.file_size > limits.MAX_LISTING_BYTES:
        raise _too_large()
    return member


def _manifest(data: bytes) -> Manifest:
    try:
        given = json.loads(data)
        if not isinstance(given, dict) or given.get("format") != FORMAT:
            raise _RefusalError(f"its {MANIFEST} is not a lorepack's")
        if isinstance(version := given.get("format_version"), int) and version > VERSION:
            raise _RefusalError(
                f"this pack is of format {version}, newer than the {VERSION} that is known here",
                "Upgrade auto-lorebook to import it.",
            )
        return Manifest.model_validate(given)
    except (ValidationError, ValueError, RecursionError):
        raise _RefusalError(f"its {MANIFEST} is damaged") from None


def _members(archive: zipfile.ZipFile, packed_size: int) -> dict[str, zipfile.ZipInfo]:
    """All but the manifest, and the entries for folders that other zip tools add."""
    members: dict[str, zipfile.ZipInfo] = {}
    listed = archive.infolist()
    sizes = [m.file_size for m in listed if m.filename != MANIFEST and not m.filename.endswith("/")]
    if len(sizes) > limits.MAX_FILES or sum(sizes) > limits.MAX_BYTES:
        raise _too_large()
    if sum(member.compress_size for member in listed) > packed_size:  # as when members overlap
        raise zipfile.BadZipFile
    for member in listed:
        name = member.orig_filename
        if fault := path_fault(name.removesuffix("/")):
            raise _unsafe(name, fault)
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise _unsafe(name, "is a link, or not an ordinary file")
        if not name.endswith("/") and members.setdefault(name, member) is not member:
            raise _unsafe(name, "is in the pack twice")
    members.pop(MANIFEST, None)
    return members


def _check_names(members: dict[str, zipfile.ZipInfo], manifest: Manifest) -> None:
    tables = {table.file for table in manifest.vectors}
    for name in members:
        if name not in manifest.files:
            raise _RefusalError(f"{_quoted(name)} is not in the pack's manifest")
        if name not in tables and not kind_of(name):
            raise _unsafe(name, "is not one of a wiki's own files")
    for name in manifest.files:
        if name not in members:
            raise _RefusalError(f"{_quoted(name)} is in the manifest, but missing from the pack")
    for one, other in clashes(members):
        raise _unsafe(other, f"would collide with {_quoted(one)} on some systems")


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """`zipfile` stops at the stated size, but bounds its work only in small reads of deflate."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _RefusalError(f"{_quoted(member.filename)} is compressed in a way that packs are not")
    with archive.open(member) as stream:
        return b"".join(iter(lambda: stream.read(_CHUNK), b""))


def _unsafe(name: str, fault: str) -> _RefusalError:
    remedy = "`export lorepack` makes no such pack, so do not trust this one."
    return _RefusalError(f"{_quoted(name)} {fault}", remedy)


def _quoted(name: str) -> str:
    return f'"{shortened(name, 120)}"'
