"""Turns a book's entry into an entity, and an entity into an entry's settings."""

import re
from collections.abc import Iterator, Mapping, Sequence

from auto_lorebook.exchange.books.book import Entry, Settings
from auto_lorebook.exchange.books.own_text import facts_in, heading_of, secret_aliases
from auto_lorebook.lore.entity import (
    MAX_SCAN_DEPTH,
    SECRET_LABEL,
    TIERS,
    Activation,
    Entity,
    Fact,
    FactActivation,
    Origin,
    Scene,
)
from auto_lorebook.lore.macros import CHARACTER, filled
from auto_lorebook.lore.names import REGEX_KEY, digest, name_key, without_articles
from auto_lorebook.lore.privacy import holds_a_mark
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.wording import shortened

_LONGEST_NAME = 100
_NUMBERED = re.compile(r" \(\d+\)$")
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


def as_imported(entry: Entry, ours: Entity, source_id: str, ids: Mapping[str, str]) -> Entity:
    """`ours` as its entry alone would make it, which shows what a person has changed."""
    name = ours.name if is_named_for(ours.name, entry) else name_of(entry)
    entity = as_entity(entry, source_id, ours.id, name, ids)
    # The first release took these as they were written, which is no change of a person's.
    for field, value in _as_written(entry).model_dump().items():
        if getattr(ours.activation, field) == value:
            setattr(entity.activation, field, value)
    return entity


def part_id(source_id: str, key: str) -> str:
    """For a fact or a scene, after its prefix."""
    return digest(source_id, key)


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
        ours["known_to"] = [ids[key] for key in given.known_to if key in ids]
        cited = {"source_id": source_id, "created_by_ingest": source_id}
        return given.model_copy(update=ours | cited | {"relation": relation})

    def scene(given: Scene) -> Scene:
        people = {"present": targets(given.present), "mentioned": targets(given.mentioned)}
        ours = {"id": f"s-{part_id(source_id, given.id)}", "source_id": source_id}
        return given.model_copy(update=ours | people)

    facts = _facts(entry)
    category, _, slug = entity_id.partition("/")
    aliases = [a for a in entry.head.get("aliases", ()) if name_key(a) != name_key(name_of(entry))]
    hidden = secret_aliases(entry.get("content")) if entry.is_ours else []
    aliases = [a for a in aliases if a not in hidden] + [
        {"name": a, "secret": True} for a in hidden
    ]
    origin = Origin(source_id=source_id, entry=entry.key, known=entry.is_known)
    return Entity.model_validate(
        entry.head
        | {"entity": name, "category": category, "slug": slug, "aliases": aliases}
        | {"activation": _activation(entry), "created_by_ingest": source_id}
        | {"origin": origin, "facts": list(map(fact, facts))}
        | {"scenes": list(map(scene, entry.head.get("scenes", ())))}
    )


def _facts(entry: Entry) -> list[Fact]:
    """Our export says a relation both in the text and in the graph, and it is one fact."""
    facts = [_guarded(entry, fact) for fact in _content_facts(entry)]
    lines = {fact.text: fact for fact in facts} if entry.is_ours else {}
    for edge in entry.facts:
        if line := lines.pop(edge.text, None):
            line.id, line.relation, line.section = edge.id, edge.relation, edge.section
            line.secret |= edge.secret
        else:
            facts.append(edge)
    return facts


def _guarded(entry: Entry, fact: Fact) -> Fact:
    fact.secret |= entry.is_private or (entry.is_ours and holds_a_mark(fact.text))
    for line, knowers in entry.knowers.items() if fact.secret else ():
        if not line or line.endswith(fact.text):
            fact.known_to = knowers
    return fact


def _own_facts(entry: Entry) -> Iterator[Fact]:
    facts, heading = (
        facts_in(entry.get("content")),
        heading_of(name_of(entry), entry.get("content")),
    )
    if heading and heading.date and not entry.head.get("date"):
        facts.insert(0, Fact(id="date", text=f"Date: {heading.date}"))
    for fact in facts:
        fields = {"id": f"{entry.key} {fact.id}", "about": entry.about}
        fact.activation = _activation_of_line(entry, fact.id)
        yield fact.model_copy(update=fields | {"section": entry.head.get("section", fact.section)})


def _activation_of_line(entry: Entry, line: str) -> FactActivation:
    line = line.removeprefix(SECRET_LABEL)
    found = (own for text, own in entry.alone.items() if line in map(str.strip, text.split("\n")))
    return next(found, FactActivation())


def _content_facts(entry: Entry) -> Iterator[Fact]:
    """Another program's text is one fact, but for what an export marked as secret or set apart."""
    if entry.is_ours:
        yield from _own_facts(entry)
        return
    lines = entry.get("content").split("\n")
    rest = "\n".join(["", *(line for line in lines if not line.startswith(SECRET_LABEL)), ""])
    apart = [text for text in entry.alone if f"\n{text}\n" in rest]
    for text in apart:
        rest = rest.replace(f"\n{text}\n", "\n", 1)
    for content in filter(None, [rest.strip(), *apart]):
        fields: dict[str, object] = {"id": f"{entry.key} {content}", "text": content}
        fields |= {"about": entry.about, "activation": entry.alone.get(content)}
        if holds_a_mark(content):
            fields["secret"] = True
        yield Fact.model_validate(fields | {"section": entry.head.get("section")})
    secrets = (
        line.removeprefix(SECRET_LABEL).strip() for line in lines if line.startswith(SECRET_LABEL)
    )
    for text in dict.fromkeys(filter(None, secrets)):
        own = _activation_of_line(entry, text)
        yield Fact(id=f"{entry.key} {SECRET_LABEL}{text}", text=text, secret=True, activation=own)


def _activation(entry: Entry) -> Activation:
    own, depth = _as_written(entry), entry.get("scanDepth")
    own.keywords = [filled(key, CHARACTER, entry.character) for key in own.keywords]
    own.secondary = [filled(key, CHARACTER, entry.character) for key in own.secondary]
    own.enabled = own.enabled and not _never_fires(entry)
    if type(depth) is int:
        own.scan_depth = min(max(depth, 0), MAX_SCAN_DEPTH)
    return own


def _never_fires(entry: Entry) -> bool:
    """In an ordinary turn of SillyTavern's, as against a swipe or an impersonation."""
    triggers = entry.get("triggers")
    if isinstance(triggers, list) and triggers and "normal" not in triggers:
        return True
    return entry.get("probability") == 0 and entry.get("useProbability") is not False


def _as_written(entry: Entry) -> Activation:
    secondary = entry.get("secondary") if entry.get("selective") else []
    settings = {name: entry.get(name) for name in _SETTINGS}
    return Activation(**settings, secondary=secondary, position=entry.get("order"))


def settings_of(entity: Entity, content: str) -> Settings:
    """It answers to its name, with or without its article, unless it came with keys of its own."""
    own = entity.activation
    names = entity.names[1:] if own.keywords and entity.origin else entity.names
    depth = {} if own.scan_depth is None else {"scanDepth": own.scan_depth}
    return own.model_dump(exclude={"position", "scan_depth"}) | {
        **depth,
        "title": entity.name,
        "content": content,
        "keywords": list(dict.fromkeys([*own.keywords, *names, *without_articles(names)])),
        "pinned": own.pinned or own.priority >= TIERS["core"],
        "order": own.position,
    }
