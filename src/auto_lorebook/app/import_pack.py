"""Imports a lorepack: says what it would do, asks, and commits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from auto_lorebook.app.changes import apply
from auto_lorebook.app.user import User
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.config.settings import Home
from auto_lorebook.curation.check import Checker
from auto_lorebook.exchange.packs.manifest import Pack
from auto_lorebook.exchange.packs.merging import (
    SEPARATE_COPY,
    Merge,
    keep_memory_private,
    merge,
    rehearsed,
)
from auto_lorebook.exchange.packs.vectors import portable_name
from auto_lorebook.index.vectors import add_vectors
from auto_lorebook.lore.change import Asked, Change
from auto_lorebook.lore.wording import counted
from auto_lorebook.providers.embeddings import model_named

_LISTED = 30


def import_pack(
    work: Workspace, pack: Pack, name: str, *, overwrite: bool = False, preview: bool = True
) -> dict[str, Any]:
    """Returns a report. `preview` says whether a dry run shows its diff."""
    wiki, user, home = work.wiki, work.user, Home()
    merged = merge(wiki, pack, home.folder, overwrite=overwrite)
    change = Change(f"Import {name}", tuple(merged.edits), asked=Asked.TO_HIDE)
    faults = _new_faults(work, change, home.folder)
    user.say(f"{name} is a lorepack of {pack}.")
    _preview(user, merged, faults, None if work.dry_run else _LISTED)
    fates = _vector_fates(user, pack, home.settings().search.embedding_model)
    written = apply(work, change, f"Import it into {wiki.root}?", preview=preview and work.dry_run)
    if written:
        keep_memory_private(wiki, change)
    for model, (_, stored_as) in fates.items():
        if stored_as and not work.dry_run:
            add_vectors(wiki.folder, stored_as, pack.vectors[model])
    files = {key: value for key, value in vars(merged).items() if key != "edits"}
    vectors = [
        {"model": model, "count": len(pack.vectors[model]), "fate": fate}
        for model, (fate, _) in fates.items()
    ]
    report = {"format": "lorepack", "written": written, **pack.counts, **files}
    return report | {"models": vectors, "faults": faults}


def _new_faults(work: Workspace, change: Change, home: Path) -> list[str]:
    """What `check` would report afterwards, and does not now."""
    if not change:
        return []
    wiki, track = work.wiki, work.track
    with rehearsed(wiki, change, home, track) as copy:
        after = Checker(copy).faults(track)
    before = {(f.path, f.problem) for f in Checker(wiki).faults(track)} if after else set()
    return [str(fault) for fault in after if (fault.path, fault.problem) not in before]


def _preview(user: User, merged: Merge, faults: list[str], limit: int | None) -> None:
    def listed(heading: str, lines: Sequence[str]) -> None:
        if lines:
            user.warn(f"{heading} ({len(lines)}):")
            for line in lines[:limit]:
                user.say(f"  {line}")
            if limit and len(lines) > limit:
                user.say(f"  … and {len(lines) - limit} more. --dry-run lists them all.")

    user.say(f"{counted(len(merged.added), 'file')} to add; {merged.unchanged} here already.")
    listed("These differ, and the pack's will replace this wiki's", merged.replaced)
    listed("These differ, and this wiki's are kept", merged.kept)
    listed("These are left out, since another source has their id here", merged.withheld)
    if merged.kept:
        user.say(f"--overwrite takes the pack's instead. {SEPARATE_COPY}")
    listed("After this import, `auto-lorebook check` will find new faults", faults)


def _vector_fates(user: User, pack: Pack, setting: str | None) -> dict[str, tuple[str, str | None]]:
    """Says what becomes of each model's vectors. Returns that, and the name to store them by."""
    mine = setting and model_named(setting)
    fates: dict[str, tuple[str, str | None]] = {}
    for model, vectors in pack.vectors.items():
        these = f"{counted(len(vectors), 'vector')} from {model}"
        if mine is None:
            fates[model] = "stored", model
            user.say(f"{these}: stored, but unused while search.embeddings is off.")
        elif portable_name(mine) == model:
            fates[model] = "reused", mine
            user.say(f"{these}: reused, since that is your model too.")
        else:
            fates[model] = "rebuilt", None
            user.say(
                f"{these}: passed over. Vectors are rebuilt with {mine} as searches need them."
            )
    return fates
