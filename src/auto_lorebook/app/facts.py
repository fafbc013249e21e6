"""Adds, changes and removes single facts."""

from typing import Any

from auto_lorebook.app.changes import apply
from auto_lorebook.app.citing import Where, add_cited, cited_fields, passage_at, warn_if_outgrown
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.curation.facts import (
    add_fact,
    edit_fact,
    find_fact,
    move_fact,
    retract_fact,
    with_copies,
)
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.wiki.entity_draft import EntityDrafts


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    """None stands for a field that was not given."""
    given = {key: value for key, value in fields.items() if value is not None}
    if any(given.get("known_to", ())):
        given.setdefault("secret", True)  # what all may know needs no list of who knows it
    return given


def add(
    work: Workspace,
    name: str,
    fields: dict[str, Any],
    source: str | None = None,
    where: Where | None = None,
) -> OwnedFact | None:
    wiki = work.wiki
    entity, fields = wiki.find(name), _given(fields)
    fields |= {"source_id": wiki.sources.find(source).source_id} if source else {}
    if "secret" not in fields and wiki.index.is_secret_alias(name):
        fields["secret"] = True
        work.user.warn(f"{name} is a secret name of {entity.name}, so this is secret too.")
    draft = wiki.draft(f"Add a fact about {entity.name}")
    if where and source:
        fact = add_cited(wiki, draft, entity, fields, passage_at(work, source, where, fields))
    else:
        fact = add_fact(wiki, draft, entity, fields)
    return OwnedFact(entity.id, fact) if apply(work, draft.change()) else None


def edit(
    work: Workspace,
    fact_id: str,
    fields: dict[str, Any],
    source: str | None = None,
    where: Where | None = None,
) -> None:
    """Its copies change with it, except in where they stand and what calls them up.

    `source` dates a new status, and holds a new quote.
    """
    wiki = work.wiki
    held, fields = find_fact(wiki, fact_id), _given(fields)
    if source and "status" in fields:
        fields["status_since"] = wiki.sources.find(source).source_id
    if where:
        if not (quoted := source or held.fact.source_id):
            raise LoreError("That fact has no source yet. Say whose lines they are with --source.")
        fields = cited_fields(passage_at(work, quoted, where, fields), fields)
        if fields["source_id"] != held.fact.source_id:
            fields["created_by_ingest"] = None  # it no longer stands or falls with that ingest
    draft = wiki.draft(f"Edit a fact about {wiki.index.name_of(held.entity_id)}")
    edit_fact(wiki, draft, held, fields)
    own = ("section", "about", "sets", "keywords", "pinned")
    shared = {key: value for key, value in fields.items() if key not in own}
    for copy in with_copies(wiki, held)[1:]:
        edit_fact(wiki, draft, copy, shared)
    apply(work, draft.change())
    if "text" in fields and not where and held.fact.citations:
        command = ("facts", "edit", held.fact.id)
        warn_if_outgrown(work, held.fact.citations[0], held.fact.text, fields["text"], command)


def move(work: Workspace, fact_id: str, name: str) -> None:
    wiki = work.wiki
    held, target = find_fact(wiki, fact_id), wiki.find(name)
    draft = wiki.draft(f"Move a fact from {wiki.index.name_of(held.entity_id)} to {target.name}")
    move_fact(wiki, draft, held, target)
    apply(work, draft.change())


def retract(work: Workspace, fact_id: str) -> None:
    wiki = work.wiki
    held = find_fact(wiki, fact_id)
    draft = wiki.draft(f"Retract a fact about {wiki.index.name_of(held.entity_id)}")
    entities = EntityDrafts(draft)
    for copy in with_copies(wiki, held):
        retract_fact(wiki, draft, entities, copy)
    apply(work, draft.change())
