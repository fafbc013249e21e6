"""`import`: another program's lorebook, a folder of notes, or a lorepack."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auto_lorebook.cli.asking import agrees, has_terminal, stop_unchanged
from auto_lorebook.cli.changing import apply
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import (
    DryRun,
    Json,
    Yes,
    category_option,
    flag,
    new_app,
    option,
    path_argument,
)
from auto_lorebook.cli.output import say, show_json, show_table, track, warn
from auto_lorebook.cli.packs import import_pack, is_lorepack
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.view import is_secret_entity, is_secret_fact
from auto_lorebook.lore.wording import counted, shortened
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.exchange.books.editions import Edition
    from auto_lorebook.exchange.books.importing import Import, Outcome
    from auto_lorebook.exchange.books.stored_books import Arrival

app = new_app()

_SHOWN = 15


@app.command("import")
def import_book(
    ctx: typer.Context,
    path: Annotated[Path, path_argument("FILE", "A book, card or lorepack, or a folder of notes.")],
    category: Annotated[
        str | None,
        category_option("For entries that give none, instead of concepts"),
    ] = None,
    update: Annotated[bool, flag("--update", "Update the book's earlier import.")] = False,
    as_new: Annotated[
        bool, flag("--as-new", "Import a changed book beside the earlier one.")
    ] = False,
    overwrite: Annotated[bool, flag("--overwrite", "Let it replace your own edits.")] = False,
    encoding: Annotated[
        str | None, option("--encoding", metavar="NAME", help="Such as cp1252, if it is misread.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Bring in a lorebook, a character card, a folder of notes or a lorepack.

    It reads SillyTavern, Character Card V2 and V3 (JSON, PNG, CHARX), NovelAI, Agnai, RisuAI, Chub
    and Serene Pub. For a book that has changed, --yes updates it and keeps your own edits.

    Example: auto-lorebook import eldoria.json --category locations
    """
    if as_new and (update or overwrite):
        raise typer.BadParameter("--as-new does not go with --update or --overwrite.")
    if not path.exists():
        raise LoreError(f"{path}: there is no such file or folder.")
    if path.is_file() and is_lorepack(path):
        import_pack(ctx, path, overwrite=overwrite, dry_run=dry_run, yes=yes, as_json=as_json)
        return
    from auto_lorebook.exchange.books.editions import earlier_edition
    from auto_lorebook.exchange.books.importing import Import, Outcome
    from auto_lorebook.exchange.books.stored_books import arrive

    if path.is_dir() and (path / ".wiki-context.yaml").exists():
        raise LoreError(
            "That is a wiki. Open it with `auto-lorebook wiki use FOLDER`, or import a pack of it."
        )
    arrival = arrive(path, encoding)
    book = arrival.book
    say((arrival.title, "bold"), f": {book.label}, {counted(book.size, 'entry')}.")
    with opened(ctx, yes) as wiki:
        earlier = earlier_edition(wiki, arrival, is_sought=update) if book.entries else None
        outcome, result = Outcome(earlier.info.source_id if earlier else ""), "unchanged"
        if not book.entries:
            say("It has no entries, so nothing was written.")
        elif earlier and earlier.is_same(arrival) and earlier.is_in_use:
            say(f"It is in the wiki already, as {earlier.info.source_id}. Nothing was changed.")
        else:
            if update and not earlier:
                raise LoreError("No book here has entries in common with it. Leave out --update.")
            earlier = None if as_new else earlier
            job = Import(wiki, arrival, earlier, category, overwrite=overwrite)
            _preview(arrival, job.outcome, dry_run, as_json)
            if earlier and earlier.is_in_use and not (update or overwrite or yes or dry_run):
                job = _chosen(wiki, job, earlier, category)
            elif has_terminal() and not (yes or dry_run or agrees("Go ahead?", default=True)):
                stop_unchanged()
            change = job.draft.change(track=track)
            outcome, result = job.outcome, "updated" if job.earlier else "imported"
            result = result if change else "unchanged"
            apply(
                wiki,
                change,
                dry_run,
                yes,
                preview=bool(job.outcome.changed) and not as_json,
            )
    if as_json:
        show_json(
            {"source_id": outcome.source_id or None, "format": book.label, "result": result}
            | {"entries": book.size, "added": [entity.id for entity in outcome.added]}
            | {"changed": outcome.changed, "removed": outcome.removed, "kept": outcome.kept}
        )


def _preview(arrival: "Arrival", outcome: "Outcome", everything: bool, as_json: bool) -> None:
    most = None if everything else _SHOWN
    notes = [*arrival.book.notes, *outcome.notes]
    for note in notes[:most]:
        warn(note)
    if most and notes[most:]:
        say(f"… and {counted(len(notes) - most, 'more warning')}. --dry-run shows them all.")
    if outcome.added and not as_json:
        _show_added(outcome.added, most)
    lines = [f"Changed: {name} ({', '.join(what)})" for name, what in outcome.changed.items()]
    lines += [f"Removed: {name}" for name in outcome.removed]
    for line in lines[:most]:
        say(line)
    if most and lines[most:]:
        say(f"… {len(outcome.changed):,} changed and {len(outcome.removed):,} removed in all.")
    for name, what in outcome.kept.items():
        say(("Your edit stays: ", "yellow"), f"{name} ({', '.join(what)})")
    if outcome.kept:
        say("--overwrite would take the book's wording and settings instead.")


def _show_added(added: Sequence[Entity], most: int | None) -> None:
    def row(entity: Entity) -> tuple[str, str, str, str]:
        own = entity.activation
        secrets = sum(map(is_secret_fact, entity.facts))
        marks = ["disabled"] * (not own.enabled) + ["pinned"] * own.pinned
        marks += (
            ["secret"] if is_secret_entity(entity) else [counted(secrets, "secret")] * bool(secrets)
        )
        state = ", ".join(marks)
        return entity.name, entity.category, shortened(", ".join(own.keywords), 40), state

    show_table(("New entity", "Category", "Keys", ""), map(row, added[:most]))
    if most and added[most:]:
        kinds = Counter(entity.category[:-1] for entity in added)
        say(f"… {', '.join(counted(n, kind) for kind, n in kinds.most_common())} in all.")


def _chosen(wiki: Wiki, job: "Import", earlier: "Edition", category: str | None) -> "Import":
    from auto_lorebook.exchange.books.importing import Import

    known = f"This is a changed copy of {earlier.info.title} ({earlier.info.source_id})."
    if not has_terminal():
        raise LoreError(f"{known} Add --update, or --as-new to keep both.")
    from auto_lorebook.cli.screens.choice import choose

    say(known)
    choice = choose(["update it", "import as new", "quit"])
    if choice == "quit":
        stop_unchanged()
    return job if choice == "update it" else Import(wiki, job.arrival, None, category)
