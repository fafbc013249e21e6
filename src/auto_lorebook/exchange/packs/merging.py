"""Works out what a pack would do to a wiki. No file of the wiki's gives way unasked."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from auto_lorebook.exchange.packs.fitting import fitted
from auto_lorebook.exchange.packs.manifest import Pack
from auto_lorebook.exchange.packs.paths import clashes, kind_of
from auto_lorebook.exchange.packs.writing import packable
from auto_lorebook.index.scan import Progress
from auto_lorebook.lore.change import Change, Edit
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.store import layout
from auto_lorebook.store.skeleton import SKELETON
from auto_lorebook.wiki.wiki import Wiki

SEPARATE_COPY = "For a separate copy, run `auto-lorebook wiki use ./NEW` and import there."


@dataclass
class Merge:
    edits: list[Edit] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # the wiki's, where the pack's differ
    withheld: list[str] = field(default_factory=list)  # of a source whose id the wiki uses too
    unchanged: int = 0


def merge(wiki: Wiki, pack: Pack, home: Path, *, overwrite: bool) -> Merge:
    for path in pack.files:
        wiki.folder.inside(path)
    here = packable(wiki, home, memory=True).files
    files = fitted(wiki, pack.files, here, overwrite=overwrite)
    for own, packed in clashes([*here, *files]):
        if packed in files:
            raise LoreError(
                f"The pack's {packed} would collide with this wiki's {own} on some systems. "
                f"Nothing was written. Rename the wiki's. {SEPARATE_COPY}"
            )
    edits = [Edit(path, wiki.folder.read(path), data) for path, data in files.items()]
    foreign = () if overwrite else _other_sources(edits)
    result = Merge()
    for edit in edits:
        path, mine, theirs = edit
        if mine == theirs:
            result.unchanged += 1
        elif mine is None and path.startswith(foreign):
            result.withheld.append(path)
        elif mine is None or _is_skeleton(path, mine):
            result.added.append(path)
            result.edits.append(edit)
        elif overwrite:
            result.replaced.append(path)
            result.edits.append(edit)
        elif _differs(edit) and not _is_skeleton(path, theirs):
            result.kept.append(path)
        else:
            result.unchanged += 1
    return result


def _unix(data: bytes | None) -> bytes | None:
    """Git may change line ends on checkout."""
    return data and data.replace(b"\r\n", b"\n")


def _differs(edit: Edit) -> bool:
    return edit.before != edit.after and _unix(edit.before) != _unix(edit.after)


def _is_skeleton(path: str, data: bytes | None) -> bool:
    return path in SKELETON and _unix(data) == SKELETON[path].encode()


def _other_sources(edits: list[Edit]) -> tuple[str, ...]:
    """How the paths start of each source whose id stands for another text in the wiki.

    Its reading and decisions must not be attached to the wiki's source of that name.
    """
    by_path, starts = {edit.path: edit for edit in edits}, set()
    for edit in edits:
        if kind_of(edit.path) == "source" and _differs(edit):
            source_id = edit.path.split("/")[1]
            own = layout.SourcePaths(source_id)
            info = by_path.get(own.info)
            is_taken = info and info.before is not None and (edit.before or _differs(info))
            if is_taken and edit.path not in (own.info, own.reading):
                starts |= {f"{own.folder}/", own.decisions, f"{layout.GRAPHED}/{source_id}.yaml"}
    return tuple(starts)


@contextmanager
def rehearsed(wiki: Wiki, change: Change, home: Path, progress: Progress) -> Iterator[Wiki]:
    """A throwaway copy of the wiki as the change would leave it, to look for faults in."""
    after = {edit.path: edit.after or b"" for edit in change.edits}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for path in {*packable(wiki, home, memory=False).files, *after}:
            place = Path(scratch, path)
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(after[path] if path in after else wiki.folder.read(path) or b"")
        with Wiki(Path(scratch), progress=progress) as copy:
            yield copy


def keep_memory_private(wiki: Wiki, change: Change) -> None:
    """As if a chat had written it: out of git, and for its owner's eyes."""
    for edit in change.edits:
        if kind_of(edit.path) == "memory":
            wiki.folder.private(layout.MEMORY)
            with suppress(OSError):  # not every file system has modes
                wiki.folder.inside(edit.path).chmod(0o600)
