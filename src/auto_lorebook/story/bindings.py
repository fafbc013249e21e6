"""Which character each `{{char:N}}` stands for. Changing that rewrites no lore."""

from collections import defaultdict
from dataclasses import dataclass

from auto_lorebook.lore.bindings import numbers_in, token
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.errors import LoreError, NotFoundError
from auto_lorebook.store.draft import Draft
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.wiki import Wiki

_UNSHOWN = {"facts": {"__all__": {"text_source", "raw_transcript_span", "also_cited"}}}


@dataclass(frozen=True)
class Binding:
    number: int
    entity_id: str | None  # None while it is unlinked
    used_in: list[str]  # an entity's id for each use


def bindings(wiki: Wiki) -> list[Binding]:
    """Every number that a character has, or that any text uses."""
    uses: dict[int, list[str]] = defaultdict(list)
    for entity in filter(None, map(wiki.index.entity, wiki.index.with_tokens())):
        for number in numbers_in(entity.model_dump_json(exclude=_UNSHOWN)):
            uses[number].append(entity.id)
    bound = wiki.index.bindings()
    return [Binding(n, bound.get(n), uses.get(n, [])) for n in sorted({*bound, *uses})]


def free_number(wiki: Wiki) -> int:
    return max((binding.number for binding in bindings(wiki)), default=0) + 1


def link(wiki: Wiki, draft: Draft, number: int, entity: Entity, *, recast: bool = False) -> None:
    """Only `recast` takes a number from the character who has it."""
    holder = wiki.index.bindings().get(number)
    if holder == entity.id:
        return
    if entity.category != "characters":
        raise LoreError(
            f"{entity.name} is not a character. If it should be, run `auto-lorebook entities "
            f"rename {entity.id} --category characters`."
        )
    if entity.binding is not None:
        raise LoreError(
            f"{entity.name} is {token(entity.binding)} already. Free them first, with "
            f"`auto-lorebook bindings unlink {entity.binding}`."
        )
    if holder and not recast:
        raise LoreError(
            f"{token(number)} is {wiki.index.name_of(holder)}. To hand the part over, run "
            f"`auto-lorebook bindings recast {number} {entity.slug}`."
        )
    if holder:
        unlink(wiki, draft, number)
    EntityDraft(draft, entity.id).set("binding", number)


def unlink(wiki: Wiki, draft: Draft, number: int) -> None:
    holder = wiki.index.bindings().get(number)
    if holder is None:
        raise NotFoundError(f"{token(number)} is linked to nobody. See `auto-lorebook bindings`.")
    EntityDraft(draft, holder).set("binding", None)
