"""All that the wiki says of one entity, in the order in which it is shown."""

from dataclasses import dataclass
from typing import Any

from auto_lorebook.lore.entity import ACCOUNT, SECTIONS
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity


@dataclass(frozen=True)
class Dossier:
    entity: SeenEntity
    sections: dict[str, list[FactInView]]  # its own facts, then others' facts that are about it
    backlinks: list[tuple[str, str]]  # id and name


def dossier(canon: Canon, entity: SeenEntity) -> Dossier:
    return Dossier(entity, facts_by_section(canon, entity), canon.backlinks(entity.id))


def facts_by_section(canon: Canon, entity: SeenEntity) -> dict[str, list[FactInView]]:
    sections: dict[str, list[FactInView]] = {}
    seen: set[object] = set()
    for held in (*(FactInView(entity.id, fact) for fact in entity.facts), *canon.about(entity.id)):
        fact = held.fact
        if not fact.copy_key or (fact.copy_key, fact.text) not in seen:
            sections.setdefault(" ".join(fact.section.lower().split()), []).append(held)
            seen.add((fact.copy_key, fact.text))

    order = (ACCOUNT, *SECTIONS)

    def place(section: str) -> tuple[int, str]:
        return order.index(section) if section in order else len(order), section

    return {section: sections[section] for section in sorted(sections, key=place)}


def section_title(section: str) -> str:
    return (section.replace("_", " ").strip() or "overview").capitalize()


def dossier_json(shown: Dossier) -> dict[str, Any]:
    entity = shown.entity
    elsewhere = (h for facts in shown.sections.values() for h in facts if h.entity_id != entity.id)
    return {
        "id": entity.id,
        **entity.model_dump(mode="json", by_alias=True, exclude={"origin"}),
        "aliases": entity.names[1:],
        "now": {name: attribute.text for name, attribute in entity.now.items()},
        "related_facts": [
            {"entity_id": e, **fact.model_dump(mode="json")} for e, fact in elsewhere
        ],
        "mentioned_by": [entity_id for entity_id, _ in shown.backlinks],
    }
