"""Imports a lorepack: says what it would do, asks, and commits."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from auto_lorebook.cli.asking import confirm
from auto_lorebook.cli.changing import apply
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.output import say, show_json, track, warn
from auto_lorebook.config.settings import Home
from auto_lorebook.index.vectors import add_vectors
from auto_lorebook.lore.change import Change
from auto_lorebook.lore.wording import counted
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.exchange.packs.manifest import Pack
    from auto_lorebook.exchange.packs.merging import Merge

_LISTED = 30


def is_lorepack(path: Path) -> bool:
    """By content. A damaged pack counts too, so that importing it says what is wrong."""
    from auto_lorebook.exchange.packs.reading import looks_like_pack

    return looks_like_pack(path)


def import_pack(
    ctx: typer.Context, path: Path, *, overwrite: bool, dry_run: bool, yes: bool, as_json: bool
) -> None:
    from auto_lorebook.exchange.packs.merging import keep_memory_private, merge
    from auto_lorebook.exchange.packs.reading import read_pack

    pack, home = read_pack(path), Home()
    with opened(ctx, yes) as wiki:
        merged = merge(wiki, pack, home.folder, overwrite=overwrite)
        change = Change(f"Import {path.name}", tuple(merged.edits))
        faults = _new_faults(wiki, change, home.folder)
        say(f"{path.name} is a lorepack of {pack}.")
        _preview(merged, faults, None if dry_run else _LISTED)
        fates = _vector_fates(pack, home.settings().search.embedding_model)
        if not change:
            say("Nothing would change.")
        elif dry_run and not as_json:
            apply(wiki, change, dry_run, yes)
        elif not dry_run:
            confirm(f"Import it into {wiki.root}?", yes)
            wiki.commit(change)
            keep_memory_private(wiki, change)
            undo = ". `auto-lorebook undo` takes it back."
            say(("Done: ", "green"), change.label, (undo, "dim"))
        for model, (_, stored_as) in fates.items():
            if stored_as and not dry_run:
                add_vectors(wiki.folder, stored_as, pack.vectors[model])
    if as_json:
        files = {key: value for key, value in vars(merged).items() if key != "edits"}
        vectors = [
            {"model": model, "count": len(pack.vectors[model]), "fate": fate}
            for model, (fate, _) in fates.items()
        ]
        written = bool(change) and not dry_run
        show_json(
            {"format": "lorepack", "written": written, **pack.counts, **files}
            | {"models": vectors, "faults": faults}
        )


def _new_faults(wiki: Wiki, change: Change, home: Path) -> list[str]:
    """What `check` would report afterwards, and does not now."""
    from auto_lorebook.curation.check import Checker
    from auto_lorebook.exchange.packs.merging import rehearsed

    if not change:
        return []
    with rehearsed(wiki, change, home, track) as copy:
        after = Checker(copy).faults(track)
    before = {(f.path, f.problem) for f in Checker(wiki).faults(track)} if after else set()
    return [str(fault) for fault in after if (fault.path, fault.problem) not in before]


def _preview(merged: "Merge", faults: list[str], limit: int | None) -> None:
    from auto_lorebook.exchange.packs.merging import SEPARATE_COPY

    def listed(heading: str, lines: Sequence[str]) -> None:
        if lines:
            warn(f"{heading} ({len(lines)}):")
            for line in lines[:limit]:
                say(f"  {line}")
            if limit and len(lines) > limit:
                say(f"  … and {len(lines) - limit} more. --dry-run lists them all.")

    say(f"{counted(len(merged.added), 'file')} to add; {merged.unchanged} here already.")
    listed("These differ, and the pack's will replace this wiki's", merged.replaced)
    listed("These differ, and this wiki's are kept", merged.kept)
    listed("These are left out, since another source has their id here", merged.withheld)
    if merged.kept:
        say(f"--overwrite takes the pack's instead. {SEPARATE_COPY}")
    listed("After this import, `auto-lorebook check` will find new faults", faults)


def _vector_fates(pack: "Pack", setting: str | None) -> dict[str, tuple[str, str | None]]:
    """Says what becomes of each model's vectors. Returns that, and the name to store them by."""
    from auto_lorebook.exchange.packs.vectors import portable_name
    from auto_lorebook.providers.embeddings import model_named

    mine = setting and model_named(setting)
    fates: dict[str, tuple[str, str | None]] = {}
    for model, vectors in pack.vectors.items():
        these = f"{counted(len(vectors), 'vector')} from {model}"
        if mine is None:
            fates[model] = "stored", model
            say(f"{these}: stored, but unused while search.embeddings is off.")
        elif portable_name(mine) == model:
            fates[model] = "reused", mine
            say(f"{these}: reused, since that is your model too.")
        else:
            fates[model] = "rebuilt", None
            say(f"{these}: passed over. Vectors are rebuilt with {mine} as searches need them.")
    return fates
