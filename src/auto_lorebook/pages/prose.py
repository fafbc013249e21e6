"""Keeps generated summaries beside the canon, and writes those that are out of date."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from auto_lorebook.lore.entity import Entity, Fact
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.prose import CitedSentence, Prose, marks
from auto_lorebook.store.layout import prose_path
from auto_lorebook.wiki.dossier import Dossier, dossier
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.providers.model import Model


@dataclass
class Written:
    summaries: dict[str, Prose] = field(default_factory=dict)  # by entity id
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def tellable(shown: Dossier) -> list[Fact]:
    """The facts that a summary may draw on."""
    facts = (fact for held in shown.sections.values() for _, fact in held)
    return (
        []
        if shown.entity.secret
        else [f for f in facts if not f.secret and f.status != "disproven"]
    )


def _stored(wiki: Wiki, entity_id: str) -> Prose:
    try:
        return wiki.folder.record(Prose, prose_path(entity_id))
    except FileError:  # as after a git conflict; it can always be written again
        return Prose()


def standing_prose(wiki: Wiki, shown: Dossier) -> list[CitedSentence]:
    if not wiki.folder.exists(prose_path(shown.entity.id)):
        return []
    prose = _stored(wiki, shown.entity.id)
    return prose.sentences if prose.stands(shown.entity.name, tellable(shown)) else []


def write_prose(wiki: Wiki, model: "Model") -> Written:
    """Asks for a summary of each entity whose facts have changed. It saves nothing."""
    from auto_lorebook.engines.llm.prose import fitting, summarise
    from auto_lorebook.providers.faults import CallError

    due: list[tuple[Entity, list[Fact]]] = []
    for entity in filter(None, (wiki.index.entity(listed.id) for listed in wiki.index.listing())):
        facts = tellable(dossier(wiki.index, entity))
        if facts and not _stored(wiki, entity.id).is_current(entity.name, facts):
            due.append((entity, facts))
    written = Written()

    def write(job: tuple[Entity, list[Fact]]) -> None:
        entity, facts = job
        if (room := fitting(model, facts)) < len(facts):
            written.notes.append(f"{entity.name}: only {room} of {len(facts)} facts fit a prompt.")
        try:
            sentences = summarise(model, entity, facts[:room])
        except CallError as error:
            written.failures.append(f"{entity.name} got no summary. {error}")
            return
        basis = " ".join(sorted(marks(entity.name, facts)))
        prose = Prose(model=model.server.model, sentences=sentences, written_from=basis)
        written.summaries[entity.id] = prose

    if due:
        model.each(write, due)
    return written


def save_prose(wiki: Wiki, written: Written) -> None:
    with wiki.changing("Write summaries") as draft:
        for entity_id, prose in sorted(written.summaries.items()):
            draft.put(prose_path(entity_id), prose)
