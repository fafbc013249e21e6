"""Keeps generated summaries beside the canon, and writes those that are out of date."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.summary import CitedSentence, Prose, marks
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.store.layout import prose_path
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.dossier import dossier
from auto_lorebook.wiki.view.seen import SeenEntity, SeenFact
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.providers.model import Model


@dataclass
class WrittenSummaries:
    summaries: dict[str, Prose] = field(default_factory=dict)  # by entity id
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def _tellable(players: Canon, entity_id: str) -> tuple[SeenEntity, list[SeenFact]] | None:
    """The facts that a summary may draw on, since anyone may be shown it."""
    entity = players.entity(entity_id)
    sections = dossier(players, entity).sections.values() if entity else ()
    facts = [fact for held in sections for _, fact in held if fact.status != "disproven"]
    return (entity, facts) if entity and facts else None


def _stored(wiki: Wiki, entity_id: str) -> Prose:
    try:
        return wiki.folder.record(Prose, prose_path(entity_id))
    except FileError:  # as after a git conflict; it can always be written again
        return Prose()


def standing_prose(wiki: Wiki, entity_id: str) -> list[CitedSentence]:
    if not wiki.folder.exists(prose_path(entity_id)) or wiki.index.problems():
        return []
    prose, told = _stored(wiki, entity_id), _tellable(Canon(wiki, View(PLAYERS)), entity_id)
    return prose.sentences if told and prose.stands(told[0].name, told[1]) else []


def write_prose(wiki: Wiki, model: "Model") -> WrittenSummaries:
    """Asks for a summary of each entity whose facts have changed. It saves nothing."""
    from auto_lorebook.engines.llm.summarise_entity import fitting, summarise
    from auto_lorebook.providers.faults import CallError

    due: list[tuple[SeenEntity, list[SeenFact]]] = []
    players = Canon(wiki, View(PLAYERS))
    for entity, facts in filter(None, (_tellable(players, e.id) for e in wiki.index.listing())):
        if not _stored(wiki, entity.id).is_current(entity.name, facts):
            due.append((entity, facts))
    written = WrittenSummaries()

    def write(job: tuple[SeenEntity, list[SeenFact]]) -> None:
        entity, facts = job
        if (room := fitting(model, facts)) < len(facts):
            written.notes.append(f"{entity.name}: only {room} of {len(facts)} facts fit a prompt.")
        try:
            sentences = summarise(model, entity, facts[:room])
        except CallError as error:
            written.failures.append(f"{entity.name} got no summary. {error}")
            return
        basis = " ".join(sorted(marks(entity.name, facts)))
        prose = Prose(model=model.name, sentences=sentences, written_from=basis)
        written.summaries[entity.id] = prose

    if due:
        model.each(write, due)
    return written


def save_prose(wiki: Wiki, written: WrittenSummaries) -> None:
    with wiki.changing("Write summaries") as draft:
        for entity_id, prose in sorted(written.summaries.items()):
            draft.put(prose_path(entity_id), prose)
