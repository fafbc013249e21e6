"""Facts and attributes as labelled lines of plain text, the present before the past."""

from collections.abc import Iterable
from typing import TypeVar

from auto_lorebook.lore.attributes import STATE
from auto_lorebook.lore.entity import (
    ACCOUNT,
    FORMER_LABEL,
    NOW_LABEL,
    SECRET_LABEL,
    STATUS_LABELS,
    Entity,
    Fact,
)
from auto_lorebook.lore.view import is_secret_entity, is_secret_fact
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import moment
from auto_lorebook.wiki.view.seen import Attribute, SeenEntity, SeenFact

F = TypeVar("F", bound=Fact)


def is_former(fact: Fact) -> bool:
    return isinstance(fact, SeenFact) and fact.former


def labels(fact: Fact) -> str:
    secret = SECRET_LABEL if is_secret_fact(fact) else ""
    former = FORMER_LABEL if is_former(fact) else ""
    return secret + former + STATUS_LABELS.get(fact.status, "")


def labelled(fact: Fact) -> str:
    return labels(fact) + fact.text


def is_secret_value(canon: Canon, attribute: Attribute) -> bool:
    if attribute.fact and is_secret_fact(attribute.fact):
        return True
    return bool(attribute.entity_id and is_marked_secret(canon, attribute.entity_id))


def is_marked_secret(canon: Canon, entity_id: str) -> bool:
    listed = canon.wiki.index.listed(canon.stored_id(entity_id))
    return bool(listed and (listed.head.get("secret") or listed.head.get("visibility") == "hidden"))


def holds_a_secret(canon: Canon, entity: Entity) -> bool:
    """Whether it, or anything in its file or its notes, is marked so."""
    return (
        is_secret_entity(entity)
        or any(map(is_secret_fact, entity.facts))
        or any(alias.secret for alias in entity.aliases)
        or any(scene.secret for scene in entity.scenes)
        or bool((notes := canon.notes(entity.id)) and notes.has_secrets)
    )


def now_line(name: str, value: str) -> str:
    return f"{NOW_LABEL}{name}: {value}"


def now_lines(canon: Canon, entity: SeenEntity) -> list[str]:
    """One for each attribute, but for a state that `Entity.heading` gives."""
    return [
        (SECRET_LABEL if is_secret else "") + now_line(name, attribute.text)
        for name, attribute in entity.now.items()
        if (is_secret := is_secret_value(canon, attribute))
        or name != STATE
        or attribute.text not in ("active", entity.state)
    ]


def heading(canon: Canon, entity: SeenEntity, date: str | None, aliases: list[str]) -> str:
    """A secret state is left to `now_lines`, where it can be labelled."""
    if STATE in entity.now and is_secret_value(canon, entity.now[STATE]):
        entity = entity.model_copy(update={"state": "active"})
    return entity.heading(date, aliases)


def lateness(canon: Canon, fact: Fact) -> tuple[int, float]:
    """Greater for what came later in the story. The paragraphs of an account all tie."""
    if fact.section == ACCOUNT:
        return len(canon.places), 0
    if not fact.source_id:  # a change that was typed by hand is news, and anything else background
        return len(canon.places) if fact.sets or fact.ends else -1, 0
    return moment(canon, fact.source_id, fact.locator)


def present_first(canon: Canon, facts: Iterable[F]) -> list[F]:
    """What still holds, then what matters most, then the latest."""
    return sorted(
        facts, key=lambda f: (not is_former(f), f.importance, lateness(canon, f)), reverse=True
    )
