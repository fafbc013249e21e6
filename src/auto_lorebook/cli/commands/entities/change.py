"""The `entities` commands that write. Each imports its work late, to keep `show` quick."""

from typing import Annotated, cast

import typer

from auto_lorebook.cli.commands.entities.picking import picking
from auto_lorebook.cli.completion import entity_slugs
from auto_lorebook.cli.flag_groups import flag_groups
from auto_lorebook.cli.options import (
    ChangedIn,
    DryRun,
    EntityName,
    Json,
    Yes,
    argument,
    category_option,
    choice,
    entity_argument,
    flag,
    option,
)
from auto_lorebook.cli.terminal.output import say, show_json, show_table
from auto_lorebook.cli.workspace import opened, suggestion
from auto_lorebook.curation.selection import Filter
from auto_lorebook.lore.entity import CATEGORIES, Category, parse_category

_PAIRS_SHOWN = 40

Names = Annotated[list[str] | None, entity_argument("NAME...", "Names, aliases, slugs or ids.")]


def new(
    name: Annotated[str, argument("NAME", "What it is called.")],
    category: Annotated[str | None, category_option("Its category")] = None,
    aliases: Annotated[
        list[str] | None, option("--alias", metavar="NAME", help="Another name. Repeatable.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Add an entity by hand, so that engines know its name. It is a character unless you say.

    Example: auto-lorebook entities new Gullwick --category locations
    """
    from auto_lorebook.app import entities

    with opened(yes, dry_run, may_start=True) as work:
        made = entities.new(work, name, cast(Category, category or "characters"), aliases or [])
    if made and as_json:
        show_json({"id": made.id, "entity": made.name})


@flag_groups(wanted=picking)
def set_fields(
    words: Annotated[
        list[str], entity_argument("[NAME...] FIELD=VALUE...", "Entities, and what to set on them.")
    ],
    wanted: Filter,
    everything: Annotated[bool, flag("--all", "Every entity.")] = False,
    source: ChangedIn = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Set fields on the named entities, or on all that the flags pick, in one change.

    The fields are summary, aliases, tags, state, visibility, secret, binding, date, completed,
    keywords, secondary, logic, case_sensitive, whole_words, pinned, enabled, priority, position and
    scan_depth. FIELD= unsets one. Lists are split at commas, and take += and -=. Setting location,
    holder, kind or progress writes a fact, dated to the latest game.

    Example: auto-lorebook entities set --category locations priority=70 tags+=coast
    """
    from auto_lorebook.app import entities
    from auto_lorebook.curation.fields import is_assignment, parse_assignment

    names = [word for word in words if not is_assignment(word)]
    assignments = [parse_assignment(word) for word in words if is_assignment(word)]
    if not assignments:
        raise typer.BadParameter("say what to set as FIELD=VALUE, such as priority=80.")
    if bool(names) == bool(wanted or everything):
        raise typer.BadParameter("give either names, or flags such as --category or --all.")
    with opened(yes, dry_run) as work:
        entities.set_fields(work, names, wanted, assignments, source)


def rename(
    name: EntityName,
    new_name: Annotated[str | None, argument("NEW-NAME", "Left out: the name stays.")] = None,
    slug: Annotated[str | None, option("--slug", metavar="SLUG", help="Its file's name.")] = None,
    category: Annotated[str | None, category_option("Move it here")] = None,
    no_alias: Annotated[bool, flag("--no-alias", "Do not keep the old name as an alias.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Change an entity's name, slug or category. References and pending proposals follow.

    Example: auto-lorebook entities rename "the Bell" "The Drowned Bell" --category items
    """
    from auto_lorebook.app import entities

    if not (new_name or slug or category):
        raise typer.BadParameter("give a NEW-NAME, --slug or --category.")
    with opened(yes, dry_run) as work:
        entities.rename(work, name, new_name, slug, category, keep_alias=not no_alias)


def merge(
    duplicate: Annotated[str, entity_argument("DUPLICATE", "The entity that goes.")],
    survivor: Annotated[str, entity_argument("SURVIVOR", "The entity that stays.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Move a duplicate's facts, relations and aliases to the survivor, which takes its name too.

    Example: auto-lorebook entities merge "Marrow Vail" "Maren Vale"
    """
    from auto_lorebook.app import entities

    with opened(yes, dry_run) as work:
        entities.merge(work, duplicate, survivor)


def duplicates(
    distinct: Annotated[
        tuple[str, str] | None,
        typer.Option(
            "--dismiss",
            metavar="NAME NAME",
            help="Never suggest this pair again.",
            autocompletion=entity_slugs,
        ),
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Suggest pairs that may be one entity, by spelling, sound and shared names.

    Example: auto-lorebook entities duplicates --dismiss Norda Yorda
    """
    from auto_lorebook.app import entities
    from auto_lorebook.curation.duplicates import find_duplicates

    with opened(yes, dry_run) as work:
        if distinct:
            entities.keep_apart(work, *distinct)
            return
        pairs = find_duplicates(work.wiki)
    if as_json:
        show_json(
            [
                {"duplicate": p.duplicate.id, "survivor": p.survivor.id, "reason": p.reason}
                for p in pairs
            ]
        )
    elif pairs:
        rows = ((p.duplicate.id, p.survivor.id, p.reason) for p in pairs[:_PAIRS_SHOWN])
        show_table(("Duplicate", "Survivor", "Why"), rows)
        if len(pairs) > _PAIRS_SHOWN:
            say(f"These are the likeliest of {len(pairs):,} pairs. --json lists them all.")
        first = pairs[0].duplicate.id, pairs[0].survivor.id
        say(f"\nIf they are one: {suggestion('entities', 'merge', *first)}")
        say(f"If they are not: {suggestion('entities', 'duplicates', '--dismiss', *first)}")
    else:
        say("No two entities look alike.")


def _picked(names: list[str] | None, wanted: Filter) -> tuple[list[str], Filter]:
    if wanted.search is not None and not wanted.search.strip():  # an unset shell variable, say
        raise typer.BadParameter("--search is empty. Give some text, or leave it out.")
    if bool(names) == bool(wanted):
        raise typer.BadParameter("give either names, or flags such as --category or --tag.")
    return names or [], wanted


@flag_groups(wanted=picking)
def move(
    to: Annotated[str, choice("--to", CATEGORIES, parse_category, "Their new category")],
    names: Names = None,
    *,
    wanted: Filter,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Move the named entities, or all that the flags pick, to another category, in one change.

    References, notes and pending proposals follow.

    Example: auto-lorebook entities move --category concepts --tag ship --to items
    """
    from auto_lorebook.app import entities

    picked = _picked(names, wanted)
    with opened(yes, dry_run) as work:
        entities.move(work, *picked, to)


@flag_groups(wanted=picking)
def delete(
    names: Names = None,
    *,
    wanted: Filter,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Delete the named entities, or all that the flags pick, in one change.

    Their facts, notes and pending proposals go too, and so do others' links to them.

    Example: auto-lorebook entities delete "Pizza Guy" "Delivery Bike"
    """
    from auto_lorebook.app import entities

    picked = _picked(names, wanted)
    with opened(yes, dry_run) as work:
        entities.delete(work, *picked)
