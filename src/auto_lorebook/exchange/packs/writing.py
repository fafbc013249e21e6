"""Makes a lorepack. The same wiki always gives the same bytes."""

import io
import stat
import zipfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from auto_lorebook.exchange.packs import manifest as limits
from auto_lorebook.exchange.packs.manifest import (
    FORMAT,
    MANIFEST,
    Checked,
    Manifest,
    Pack,
    VectorFile,
)
from auto_lorebook.exchange.packs.paths import clashes, kind_of, path_fault
from auto_lorebook.exchange.packs.vectors import encode, portable_name, sound_vectors
from auto_lorebook.exchange.packs.walk import Listing, walk
from auto_lorebook.index.vectors import stored_vectors
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.store import layout
from auto_lorebook.wiki.used_pictures import used_pictures
from auto_lorebook.wiki.wiki import Wiki

_FOLDERS = (*CATEGORIES, layout.SOURCES, layout.DECISIONS, layout.PROSE)


def packable(wiki: Wiki, home: Path, *, memory: bool) -> Listing:
    """The wiki's files of the kinds that travel."""
    names = (*_FOLDERS, layout.MEMORY) if memory else _FOLDERS
    folders = tuple(f"{name}/" for name in names)

    pictures = used_pictures(wiki)
    on_the_way = {str(above) for path in pictures for above in PurePosixPath(path).parents}
    named = {layout.STATE, layout.CONTEXT, layout.CORRECTIONS, *pictures, *on_the_way}

    def travels(path: str) -> bool:
        return path in pictures if kind_of(path) == "picture" else bool(kind_of(path))

    def wanted(path: str) -> bool:
        if path in named:
            return True
        return f"{path}/".startswith(folders) and "/." not in path

    listing = walk(wiki.folder, wanted, home)
    unfit = {path: "a pack holds no picture of its kind" for path in pictures if not kind_of(path)}
    files = {path: real for path, real in listing.files.items() if travels(path)}
    return Listing(files, listing.left_out | unfit)


def gather(wiki: Wiki, home: Path, *, memory: bool) -> tuple[Pack, dict[str, str]]:
    """The pack, and the files that a person might expect in it but are left out, with reasons."""
    with wiki.journal.at_rest():
        listing = packable(wiki, home, memory=memory)
        strays = _strays(wiki, [path for path in listing.files if kind_of(path) == "source"])
        places = {path: real for path, real in listing.files.items() if path not in strays}
        _check_names(list(places))
        _check_size(len(places), sum(real.stat().st_size for real in places.values()))
        files = {path: real.read_bytes() for path, real in places.items()}
    stored = sorted(stored_vectors(wiki.folder).items())
    vectors = {portable_name(model): sound for model, v in stored if (sound := sound_vectors(v))}
    return Pack(files, vectors), listing.left_out | dict.fromkeys(strays, "no source uses it")


def _strays(wiki: Wiki, paths: list[str]) -> list[str]:
    """A source has its details, its reading, its original, and the tracks or notes below it."""
    used, sources = set(), set(wiki.sources.ids())
    unreadable = set(sources)
    for source_id in sources:
        own = layout.SourcePaths(source_id)
        used |= {own.info, own.reading}
        with suppress(FileError):
            used.add(wiki.sources.path(wiki.sources.info(source_id)))
            unreadable.remove(source_id)

    def is_used(path: str) -> bool:
        _, source_id, name = path.split("/", 2)
        if source_id not in sources:  # a book, which an unreadable chapter may need
            return path in used or bool(unreadable)
        return path in used or "/" in name or source_id in unreadable

    return [path for path in paths if not is_used(path)]


def _check_names(paths: list[str]) -> None:
    for path in paths:
        if fault := path_fault(path):
            raise FileError(path, f"this {fault}, so it cannot be packed. Rename it.")
    for one, other in clashes(paths):
        raise FileError(other, f"some systems take this for {one}. Rename one of them.")


def _check_size(files: int, size: int) -> None:
    if files > limits.MAX_FILES or size > limits.MAX_BYTES:
        raise LoreError(
            f"This wiki has {files:,} files and {size:,} bytes to pack, and a lorepack holds at "
            f"most {limits.MAX_FILES:,} and {limits.MAX_BYTES:,}. Copy its folder instead."
        )


def zipped(pack: Pack) -> bytes:
    members, tables = dict(pack.files), []
    for number, (model, vectors) in enumerate(pack.vectors.items(), 1):
        name = f"vectors/{number}.bin"
        dimensions, members[name] = encode(vectors)
        tables.append(VectorFile(model=model, dimensions=dimensions, file=name))
    _check_size(len(members), sum(map(len, members.values())))
    files = {path: Checked.of(data) for path, data in members.items()}
    manifest = Manifest(format=FORMAT, format_version=pack.version, vectors=tables, files=files)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        # First and uncompressed, so that even a truncated pack can be told for one.
        archive.writestr(_member(MANIFEST), manifest.model_dump_json(indent=1) + "\n")
        for path, data in members.items():
            archive.writestr(_member(path), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _member(path: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(path)
    member.create_system, member.external_attr = 3, (stat.S_IFREG | 0o644) << 16
    return member
