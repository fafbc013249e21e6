"""Keeps generated summaries beside the canon, and writes those that are out of date."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.summary import CitedSentence, Ground, Prose, Subject, marks
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.store.layout import prose_path
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.dossier import (
    HISTORY,
    facts_of,
    is_overtaken,
    section_of,
    without_copies,
)
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.providers.model import Model


@dataclass
class WrittenSummaries:
    summaries: dict[str, Prose] = field(default_factory=dict)  # by entity id
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def _subject(canon: Canon, entity_id: str) -> Subject | None:
    """With the facts that a summary may draw on: the present first, and its own before others'."""
    entity = canon.entity(entity_id)
    if entity is None or entity.recap_of:
        return None
    grounds = []
    for holder, fact in without_copies(facts_of(canon, entity)):
        if fact.status != "disproven":
            is_own = holder == entity.id
            owner = (entity if is_own else canon.entity(holder)) if fact.sets else None
            is_past = fact.former or bool(owner and is_overtaken(canon, owner, fact))
            order = is_past, not is_own, section_of(fact) == HISTORY, -fact.importance
            grounds.append((order, Ground(fact, is_past)))
    grounds.sort(key=lambda pair: pair[0])
    return Subject(entity, [ground for _, ground in grounds]) if grounds else None


def _stored(wiki: Wiki, entity_id: str) -> Prose:
    try:
        return wiki.folder.record(Prose, prose_path(entity_id))
    except FileError:  # as after a git conflict; it can always be written again
        return Prose()


def standing_prose(canon: Canon, entity_id: str) -> list[CitedSentence]:
    """Nothing unless all that it was written from is in this view, and stands as it then did."""
    wiki, stored_id = canon.wiki, canon.stored_id(entity_id)
    if not wiki.folder.exists(prose_path(stored_id)) or wiki.index.problems():
        return []
    prose = _stored(wiki, stored_id)
    # It is written for anyone to read, so it also falls when one of its facts is made secret.
    players = canon if canon.view.audience else Canon(wiki, replace(canon.view, audience=PLAYERS))
    for judge in dict.fromkeys([canon, players]):
        subject = _subject(judge, stored_id)
        if not subject or not prose.stands(subject.entity.name, subject.grounds):
            return []
    return [] if any(canon.gives_away(s.text) for s in prose.sentences) else prose.sentences


def write_prose(wiki: Wiki, model: "Model", only: Collection[str] = ()) -> WrittenSummaries:
    """Asks for a summary of each entity whose facts have changed. It saves nothing."""
    from auto_lorebook.engines.llm.summarise_entity import fitting, summarise_all

    written, players = WrittenSummaries(), Canon(wiki, View(PLAYERS))
    due: dict[str, Subject] = {}
    for entity_id in only or [listed.id for listed in wiki.index.listing()]:
        subject = _subject(players, entity_id)
        if subject is None and only:
            name = wiki.index.name_of(entity_id)
            written.notes.append(f"{name} has no facts that a summary for the players could use.")
        if subject and not _stored(wiki, entity_id).is_current(
            subject.entity.name, subject.grounds
        ):
            due[entity_id] = subject
    shown = [Subject(entity, facts[: fitting(model, facts)]) for entity, facts in due.values()]
    results = summarise_all(model, shown)
    for (entity_id, (entity, facts)), sent, result in zip(due.items(), shown, results, strict=True):
        if (room := len(sent.grounds)) < len(facts):
            written.notes.append(f"{entity.name}: only {room} of {len(facts)} facts fit a prompt.")
        if isinstance(result, str):
            written.failures.append(f"{entity.name} got no summary. {result}")
        else:
            basis = " ".join(sorted(marks(entity.name, facts)))
            prose = Prose(model=model.name, sentences=result, written_from=basis)
            written.summaries[entity_id] = prose
    return written


def save_prose(wiki: Wiki, written: WrittenSummaries) -> None:
    with wiki.changing("Write summaries") as draft:
        for entity_id, prose in sorted(written.summaries.items()):
            draft.put(prose_path(entity_id), prose)
