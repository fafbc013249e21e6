"""All that the wiki says of one entity, in the order in which it is shown."""

from dataclasses import dataclass

from auto_lorebook.index.index import Held, Index
from auto_lorebook.lore.entity import SECTIONS, Entity


@dataclass(frozen=True)
class Dossier:
    entity: Entity
    sections: dict[str, list[Held]]  # its own facts, then others' facts that are about it
    backlinks: list[tuple[str, str]]  # id and name


def dossier(index: Index, entity: Entity) -> Dossier:
    sections: dict[str, list[Held]] = {}
    seen: set[object] = set()
    for held in (*(Held(entity.id, fact) for fact in entity.facts), *index.about(entity.id)):
        fact = held.fact
        copy = (fact.source_id, fact.claim_group_id) if fact.claim_group_id else None
        if held.entity_id == entity.id or copy not in seen:
            sections.setdefault(" ".join(fact.section.lower().split()), []).append(held)
        seen |= {copy} - {None}

    def place(section: str) -> tuple[int, str]:
        return SECTIONS.index(section) if section in SECTIONS else len(SECTIONS), section

    ordered = {section: sections[section] for section in sorted(sections, key=place)}
    return Dossier(entity, ordered, index.backlinks(entity.id))


def section_title(section: str) -> str:
    return (section.replace("_", " ").strip() or "overview").capitalize()
