"""All that the wiki says of one entity: the facts that a page is made from, and their JSON."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from auto_lorebook.lore.attributes import KIND, KNOWN, PROGRESS
from auto_lorebook.lore.entity import ACCOUNT, SECTIONS
from auto_lorebook.lore.source import NOTES
from auto_lorebook.lore.wording import key_words
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import has_value, set_by
from auto_lorebook.wiki.view.seen import Attribute, FactInView, SeenEntity, SeenFact

HISTORY = "history"


@dataclass(frozen=True)
class Dossier:
    entity: SeenEntity
    sections: dict[str, list[FactInView]]  # its own facts, then others' facts that are about it
    backlinks: list[tuple[str, str]]  # id and name
    writing: dict[str, str | None]


def dossier(canon: Canon, entity: SeenEntity) -> Dossier:
    sections, backlinks = facts_by_section(canon, entity), mentioned_by(canon, entity.id)
    return Dossier(entity, sections, backlinks, writing_json(canon, entity.id))


def writing_json(canon: Canon, entity_id: str) -> dict[str, str | None]:
    """Its portrait and its notes."""
    image, notes = canon.image(entity_id), canon.notes(entity_id)
    return {
        "image": image and canon.pictures.shown_path(image),
        "notes": notes.markdown if notes else None,
    }


def with_prose_as_facts(canon: Canon, entity: SeenEntity) -> SeenEntity:
    """For JSON. Scripts rely on finding a vault's prose among the facts of what it brought in."""
    stored = canon.wiki.index.entity(canon.stored_id(entity.id))
    sources, origin = canon.wiki.sources, stored and stored.origin
    is_from_a_vault = (
        origin
        and sources.has(origin.source_id)
        and sources.info(origin.source_id).source_type == NOTES
    )
    if not is_from_a_vault or not (notes := canon.notes(entity.id)):
        return entity
    prose = [
        SeenFact(id=f"notes-{number}", text=block.text, section="notes", secret=block.secret)
        for number, block in enumerate(notes.paragraphs, 1)
    ]
    return entity.model_copy(update={"facts": [*entity.facts, *prose]})


def mentioned_by(canon: Canon, entity_id: str) -> list[tuple[str, str]]:
    """A game's recap names everyone who was there, so it does not count."""
    links = canon.backlinks(entity_id)
    if noted := canon.linking_to(entity_id):
        links = sorted({*links, *noted}, key=lambda link: link[::-1])
    return [link for link in links if not canon.is_recap(link[0])]


def facts_of(canon: Canon, entity: SeenEntity) -> list[FactInView]:
    """Its own, then those of others that are about it. An earlier wiki's copies are all there."""
    about = (held for held in canon.about(entity.id) if not _is_recap_text(canon, held))
    return [*(FactInView(entity.id, fact) for fact in entity.facts), *about]


def _is_recap_text(canon: Canon, held: FactInView) -> bool:
    return held.fact.section == ACCOUNT and canon.is_recap(held.entity_id)


def without_copies(facts: Iterable[FactInView]) -> Iterator[FactInView]:
    seen: set[object] = set()
    for held in facts:
        key = held.fact.copy_key
        if not key or (key, held.fact.text) not in seen:
            seen.add(key and (key, held.fact.text))
            yield held


def is_overtaken(canon: Canon, holder: SeenEntity, fact: SeenFact) -> bool:
    """Whether each attribute that it set has another value now, though nothing said that it ended.

    What happened stays true, so this is never so of history.
    """
    names = [name for name, value in fact.sets.items() if value and name not in (KIND, PROGRESS)]
    if not names or not fact.is_believed or section_of(fact) in (HISTORY, ACCOUNT):
        return False
    return not any(_still_has(canon, holder, name, set_by(canon, fact, name)) for name in names)


def _still_has(canon: Canon, holder: SeenEntity, name: str, was: Attribute) -> bool:
    """A value in free words may only have been put more exactly: "elf", then "wood elf"."""
    now = holder.now.get(name)
    is_free = now and name not in KNOWN and not (now.entity_id or was.entity_id)
    if now and is_free and key_words(now.text) & key_words(was.text):
        return True
    return has_value(canon, holder, name, was.text)


def section_of(fact: SeenFact) -> str:
    return " ".join(fact.section.lower().split())


def facts_by_section(canon: Canon, entity: SeenEntity) -> dict[str, list[FactInView]]:
    return by_section(without_copies(facts_of(canon, entity)))


def by_section(facts: Iterable[FactInView]) -> dict[str, list[FactInView]]:
    sections: dict[str, list[FactInView]] = {}
    for held in facts:
        sections.setdefault(section_of(held.fact), []).append(held)
    order = (ACCOUNT, *SECTIONS)

    def place(section: str) -> tuple[int, str]:
        return order.index(section) if section in order else len(order), section

    return {section: sections[section] for section in sorted(sections, key=place)}


def section_title(section: str) -> str:
    return (section.replace("_", " ").strip() or "overview").capitalize()


def now_json(entity: SeenEntity) -> dict[str, str]:
    return {name: attribute.text for name, attribute in entity.now.items()}


def dossier_json(shown: Dossier) -> dict[str, Any]:
    entity = shown.entity
    elsewhere = (h for facts in shown.sections.values() for h in facts if h.entity_id != entity.id)
    return {
        "id": entity.id,
        **entity.model_dump(mode="json", by_alias=True, exclude={"origin"}),
        "aliases": entity.names[1:],
        "now": now_json(entity),
        **shown.writing,
        "related_facts": [
            {"entity_id": e, **fact.model_dump(mode="json")} for e, fact in elsewhere
        ],
        "mentioned_by": [entity_id for entity_id, _ in shown.backlinks],
    }
