"""The `entities` commands that write. Each imports its work late, to keep `show` quick."""

from typing import Annotated, cast

import typer

from auto_lorebook.cli.changing import apply
from auto_lorebook.cli.completion import entity_slugs
from auto_lorebook.cli.opening import opened, suggestion
from auto_lorebook.cli.options import (
    CategoryName,
    DryRun,
    EntityName,
    Json,
    Search,
    Tags,
    Tier,
    Yes,
    argument,
    category_option,
    entity_argument,
    flag,
    option,
)
from auto_lorebook.cli.output import say, show_json, show_table
from auto_lorebook.curation.selection import Filter, select
from auto_lorebook.lore.entity import Category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.wiki.view.canon import Canon

_PAIRS_SHOWN = 40


def new(
    ctx: typer.Context,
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
    from auto_lorebook.curation.entities import new_entity

    with opened(ctx, yes) as wiki:
        draft, kind = wiki.draft(f"Add {name}"), cast(Category, category or "characters")
        entity = new_entity(wiki, draft, name, kind, aliases or [])
        if apply(wiki, draft.change(), dry_run, yes) and as_json:
            show_json({"id": entity.id, "entity": entity.entity.name})


def set_fields(
    ctx: typer.Context,
    words: Annotated[
        list[str], entity_argument("[NAME...] FIELD=VALUE...", "Entities, and what to set on them.")
    ],
    category: CategoryName = None,
    tags: Tags = None,
    tier: Tier = None,
    search: Search = None,
    everything: Annotated[bool, flag("--all", "Every entity.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Set fields on the named entities, or on all that the flags pick, in one change.

    The fields are summary, aliases, tags, state, visibility, secret, binding, date, completed,
    keywords, secondary, logic, case_sensitive, whole_words, pinned, enabled, priority and position.
    FIELD= unsets one. Lists are split at commas, and take += and -=.

    Example: auto-lorebook entities set --category locations priority=70 tags+=coast
    """
    from auto_lorebook.curation.fields import assign, is_assignment, parse_assignment
    from auto_lorebook.story.timeline import timeline
    from auto_lorebook.wiki.entity_draft import EntityDraft

    names = [word for word in words if not is_assignment(word)]
    assignments = [parse_assignment(word) for word in words if is_assignment(word)]
    wanted = Filter(category, tags or (), tier, search)
    if not assignments:
        raise typer.BadParameter("say what to set as FIELD=VALUE, such as priority=80.")
    if bool(names) == bool(wanted or everything):
        raise typer.BadParameter("give either names, or flags such as --category or --all.")
    with opened(ctx) as wiki:
        ids = [wiki.find(name).id for name in names] or [e.id for e in select(Canon(wiki), wanted)]
        if not ids:
            raise LoreError("No entity fits those flags. See `auto-lorebook entities list`.")
        unique = [a for a in assignments if a.field in ("aliases", "binding") and a.operator != "-"]
        if len(set(ids)) > 1 and (field := next((a.field for a in unique if a.value), None)):
            raise LoreError(f"No two entities can share {field}. Set that on one at a time.")
        whom = counted(len(ids), "entity") if ids[1:] else wiki.index.name_of(ids[0])
        draft = wiki.draft(f"Set {', '.join(a.field for a in assignments)} on {whom}")
        for entity in (EntityDraft(draft, entity_id) for entity_id in dict.fromkeys(ids)):
            for assignment in assignments:
                assign(wiki, entity, assignment)
        question = None if names else f"Change {whom}?"
        if dates := [a.value for a in assignments if a.field == "date" and a.value]:
            line = timeline(Canon(wiki))
            question = (
                line.reordering(dict.fromkeys(ids, line.calendar.parse(dates[-1]))) or question
            )
        apply(wiki, draft.change(), dry_run, yes, question)


def rename(
    ctx: typer.Context,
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
    from auto_lorebook.curation.entities import rename_entity

    if not (new_name or slug or category):
        raise typer.BadParameter("give a NEW-NAME, --slug or --category.")
    with opened(ctx) as wiki:
        entity = wiki.find(name)
        draft = wiki.draft("")
        moved = rename_entity(
            wiki, draft, entity, new_name, slug, category, keep_alias=not no_alias
        )
        draft.label = f"Rename {entity.name} to {new_name or moved}"
        apply(wiki, draft.change(), dry_run, yes)


def merge(
    ctx: typer.Context,
    duplicate: Annotated[str, entity_argument("DUPLICATE", "The entity that goes.")],
    survivor: Annotated[str, entity_argument("SURVIVOR", "The entity that stays.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Move a duplicate's facts, relations and aliases to the survivor, which takes its name too.

    Example: auto-lorebook entities merge "Marrow Vail" "Maren Vale"
    """
    from auto_lorebook.curation.merge import merge_entities

    with opened(ctx) as wiki:
        old, kept = wiki.find(duplicate), wiki.find(survivor)
        draft = wiki.draft(f"Merge {old.name} into {kept.name}")
        merge_entities(wiki, draft, old, kept)
        apply(wiki, draft.change(), dry_run, yes, f"{draft.label}?")


def duplicates(
    ctx: typer.Context,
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
    from auto_lorebook.curation.duplicates import dismiss, find_duplicates

    with opened(ctx) as wiki:
        if distinct:
            one, other = map(wiki.find, distinct)
            draft = wiki.draft(f"Keep {one.name} and {other.name} apart")
            dismiss(draft, one.id, other.id)
            apply(wiki, draft.change(), dry_run, yes)
            return
        pairs = find_duplicates(wiki)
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
        say(f"\nIf they are one: {suggestion(ctx, 'entities', 'merge', *first)}")
        say(f"If they are not: {suggestion(ctx, 'entities', 'duplicates', '--dismiss', *first)}")
    else:
        say("No two entities look alike.")


def delete(ctx: typer.Context, name: EntityName, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Delete an entity with its facts, its pending proposals, and others' links to it.

    Example: auto-lorebook entities delete "Pizza Guy"
    """
    from auto_lorebook.curation.entities import delete_entity

    with opened(ctx) as wiki:
        entity = wiki.find(name)
        draft = wiki.draft(f"Delete {entity.name}")
        going = ", ".join(
            counted(n, noun) for noun, n in delete_entity(wiki, draft, entity).items()
        )
        say("With ", (entity.name, "bold"), f" goes: {going or 'nothing else'}.")
        for fact in entity.facts[:10]:
            say(f"  • {fact.text}")
        apply(wiki, draft.change(), dry_run, yes, f"{draft.label}?")
