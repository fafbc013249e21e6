"""Turns a book's entry into an entity, and an entity into an entry's settings."""

import re
from collections.abc import Iterable, Mapping, Sequence

from auto_lorebook.exchange.books.book import REGEX_KEY, SECRET, Entry, Settings
from auto_lorebook.lore.entity import TIERS, Activation, Entity, Fact, Origin, Scene
from auto_lorebook.lore.names import digest, name_key
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.wording import shortened

_LONGEST_NAME = 100
_NUMBERED = re.compile(r" \(\d+\)$")
_LABELS = re.compile(r"^(?:\((?:Secret|Hearsay|Speculation)\) )+")
_SETTINGS = ("keywords", "logic", "case_sensitive", "whole_words", "pinned", "enabled", "priority")


def name_of(entry: Entry) -> str:
    """Its title; or else its first plain key, or its first words."""
    key = next((key for key in entry.get("keywords") if not REGEX_KEY.fullmatch(key)), "")
    opening = shortened(entry.get("content").partition("\n")[0].strip("#*_[] "), 40)
    name = entry.get("title") or entry.head.get("name") or (key.title() if key.islower() else key)
    return shortened(printable(one_line(name or opening)), _LONGEST_NAME) or "Untitled"


def is_named_for(name: str, entry: Entry) -> bool:
    """Whether `name` is still the entry's own, perhaps numbered to keep it from another's."""
    return name_of(entry) in (name, _NUMBERED.sub("", name))


def part_id(source_id: str, key: str) -> str:
    """For a fact or a scene, after its prefix."""
    return digest(source_id, key)


def unlabelled(line: str) -> str:
    """A line as it is in its fact, without what an export puts before it."""
    return _LABELS.sub("", line).strip()


def lines_of(entity: Entity, facts: Iterable[Fact]) -> set[str]:
    """The lines that an export could make of an entity's summary and these facts."""
    texts = [entity.summary or "", *(fact.text for fact in facts)]
    return {line.strip() for text in texts for line in text.split("\n")} - {""}


def as_entity(
    entry: Entry, source_id: str, entity_id: str, name: str, ids: Mapping[str, str]
) -> Entity:
    """`ids` are those of the entities that the book's entries became, by key."""

    def targets(references: Sequence[str]) -> list[str]:
        return [ids[key] for key in references if ids.get(key, entity_id) != entity_id]

    def fact(given: Fact) -> Fact:
        relation = given.relation
        if relation:
            ends = {"to": ids.get(relation.to), "event": ids.get(relation.event or "")}
            relation = relation.model_copy(update=ends) if targets([relation.to]) else None
        ours = {"id": f"f-{part_id(source_id, given.id)}", "about": targets(given.about)}
        cited = {"source_id": source_id, "created_by_ingest": source_id}
        return given.model_copy(update=ours | cited | {"relation": relation})

    def scene(given: Scene) -> Scene:
        people = {"present": targets(given.present), "mentioned": targets(given.mentioned)}
        ours = {"id": f"s-{part_id(source_id, given.id)}", "source_id": source_id}
        return given.model_copy(update=ours | people)

    facts = list(entry.facts)
    lines = entry.get("content").split("\n")
    secrets = dict.fromkeys(s.removeprefix(SECRET).strip() for s in lines if s.startswith(SECRET))
    facts[:0] = (Fact(id=f"{entry.key} {SECRET}{s}", text=s, secret=True) for s in secrets if s)
    if content := "\n".join(line for line in lines if not line.startswith(SECRET)).strip():
        fields = {"id": f"{entry.key} {content}", "text": content, "about": entry.about}
        facts.insert(0, Fact.model_validate(fields | {"section": entry.head.get("section")}))
    category, _, slug = entity_id.partition("/")
    aliases = [a for a in entry.head.get("aliases", ()) if name_key(a) != name_key(name_of(entry))]
    return Entity.model_validate(
        entry.head
        | {"entity": name, "category": category, "slug": slug, "aliases": aliases}
        | {"activation": _activation(entry), "created_by_ingest": source_id}
        | {"origin": Origin(source_id=source_id, entry=entry.key), "facts": list(map(fact, facts))}
        | {"scenes": list(map(scene, entry.head.get("scenes", ())))}
    )


def _activation(entry: Entry) -> Activation:
    secondary = entry.get("secondary") if entry.get("selective") else []
    settings = {name: entry.get(name) for name in _SETTINGS}
    return Activation(**settings, secondary=secondary, position=entry.get("order"))


def settings_of(entity: Entity, content: str) -> Settings:
    """With no keywords of its own it answers to its name, with or without its article."""
    own = entity.activation
    names = entity.names[bool(own.keywords) :]
    bare = [name[4:] for name in names if name.lower().startswith("the ") and " " in name[4:]]
    return own.model_dump(exclude={"position"}) | {
        "title": entity.name,
        "content": content,
        "keywords": list(dict.fromkeys([*own.keywords, *names, *bare])),
        "pinned": own.pinned or own.priority >= TIERS["core"],
        "order": own.position,
    }
