"""`import`: another program's lorebook, a folder of notes, or a lorepack."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    DryRun,
    Json,
    Yes,
    category_option,
    choice,
    flag,
    new_app,
    option,
    path_argument,
)
from auto_lorebook.cli.terminal.output import say, show_json, show_table
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_of
from auto_lorebook.lore.view import is_secret_entity, is_secret_fact
from auto_lorebook.lore.wording import counted, shortened

if TYPE_CHECKING:
    from auto_lorebook.exchange.vaults.preview import Row

app = new_app()

_SHARES = ("all", "none")


@app.command("import")
def bring_in(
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
    players: Annotated[
        str | None,
        choice("--players", _SHARES, one_of("--players", _SHARES), "Which notes players may see"),
    ] = None,
    show: Annotated[
        list[str] | None,
        option("--show", metavar="FOLDER", help="Notes that players may see. Repeatable."),
    ] = None,
    hide: Annotated[
        list[str] | None,
        option("--hide", metavar="FOLDER", help="Notes that players may not see. Repeatable."),
    ] = None,
    encoding: Annotated[
        str | None, option("--encoding", metavar="NAME", help="Such as cp1252, if it is misread.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Bring in a lorebook, a character card, a folder of notes or a lorepack.

    It reads SillyTavern, Character Card V2 and V3 (JSON, PNG, CHARX), NovelAI, Agnai, RisuAI, Chub
    and Serene Pub, and Foundry VTT's journals. For a book that has changed, --yes updates it and
    keeps your own edits.

    A folder of notes keeps its writing and pictures, and you are asked whether players may see it.

    Example: auto-lorebook import eldoria.json --category locations
    """
    if as_new and (update or overwrite):
        raise typer.BadParameter("--as-new does not go with --update or --overwrite.")
    if not path.exists():
        raise LoreError(f"{path}: there is no such file or folder.")
    from auto_lorebook.app.import_book import ImportOptions, import_book, read_book
    from auto_lorebook.app.import_vault import import_vault, read_vault
    from auto_lorebook.exchange.packs.reading import looks_like_pack, read_pack

    options = ImportOptions(category, update, as_new, overwrite)
    if vault := read_vault(Keyboard(), path, encoding):
        from auto_lorebook.exchange.vaults.audience import chosen

        audience = chosen(vault.notes, players, show or (), hide or ())
        with opened(yes, dry_run, may_start=True) as work:
            report = import_vault(work, vault, options, audience, None if as_json else _show_notes)
    elif players or show or hide:
        raise typer.BadParameter("--players, --show and --hide are for a folder of notes.")
    elif looks_like_pack(path):
        from auto_lorebook.app.import_pack import import_pack

        pack = read_pack(path)
        with opened(yes, dry_run, may_start=True) as work:
            report = import_pack(work, pack, path.name, overwrite=overwrite, preview=not as_json)
    else:
        arrival = read_book(Keyboard(), path, encoding)
        with opened(yes, dry_run, may_start=True) as work:
            report = import_book(work, arrival, options, None if as_json else _show_added)
    if as_json:
        show_json(report)


def _show_notes(rows: "Sequence[Row]", most: int | None) -> None:
    def cells(row: "Row") -> tuple[str, str, str]:
        kind = row.entity_id.partition("/")[0][:-1]
        becomes = f"joins {row.name}" if row.is_joined else f"new {kind}"
        return row.path.removesuffix(".md"), becomes, row.seen

    show_table(("Note", "Entity", "Players see"), map(cells, rows[:most]))
    if most and rows[most:]:
        say(f"… and {counted(len(rows) - most, 'more note')}. --dry-run shows them all.")


def _show_added(added: Sequence[Entity], most: int | None) -> None:
    def row(entity: Entity) -> tuple[str, str, str, str]:
        own = entity.activation
        secrets = sum(map(is_secret_fact, entity.facts))
        marks = [] if own.enabled else ["disabled"]
        if own.pinned:
            marks.append("pinned")
        if is_secret_entity(entity):
            marks.append("secret")
        elif secrets:
            marks.append(counted(secrets, "secret"))
        state = ", ".join(marks)
        return entity.name, entity.category, shortened(", ".join(own.keywords), 40), state

    show_table(("New entity", "Category", "Keys", ""), map(row, added[:most]))
    if most and added[most:]:
        kinds = Counter(entity.category[:-1] for entity in added)
        say(f"… {', '.join(counted(n, kind) for kind, n in kinds.most_common())} in all.")
