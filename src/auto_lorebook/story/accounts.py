"""An event's account: its text, compiled from its scenes or written by hand.

Each paragraph is a fact from one source, so that a view can show the part that it may.
"""

from collections.abc import Sequence

from auto_lorebook.engines.story_protocol import StoryEngine
from auto_lorebook.lore.entity import ACCOUNT, Citation, Entity, Fact, Scene, fact_id
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.proposal import Proposal, account_draft
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.story.recap import all_scenes
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

_PARAGRAPH = 900  # characters of summaries
_REWRITTEN = ("text", "secret", "drawn_from", *Citation.model_fields, "also_cited")


def replaceable(event: Entity) -> list[Fact]:
    """A secret that a person wrote into the account is no scene's to replace."""
    return [fact for fact in event.account if fact.drawn_from or not is_secret_fact(fact)]


def _scenes(wiki: Wiki, event_id: str) -> list[Scene]:
    return [s for holder, s in all_scenes(Canon(wiki, tokens=True)) if holder.id == event_id]


def basis(wiki: Wiki, event_id: str) -> str:
    """Changes with the scenes that an event's account would be made from."""
    return digest(*(scene.model_dump_json() for scene in _scenes(wiki, event_id) if scene.summary))


class Compilation:
    def __init__(self, wiki: Wiki, event: Entity) -> None:
        self._event, self._basis, scenes = event, basis(wiki, event.id), _scenes(wiki, event.id)
        self.skipped = [scene for scene in scenes if not scene.summary]
        self._runs = _runs([scene for scene in scenes if scene.summary])
        if not self._runs:
            remedy = "scenes summarise" if scenes else f"scenes add SOURCE --event {event.slug}"
            raise LoreError(
                f"{event.name} has no scene with a summary. Run `auto-lorebook {remedy}` first."
            )

    def compile(self, story_engine: StoryEngine, attempt: int = 0) -> Proposal:
        summaries = [[scene.summary or "" for scene in run] for run in self._runs]
        texts = story_engine.join(summaries, "account", attempt)
        paragraphs = [_paragraph(run, text) for run, text in zip(self._runs, texts, strict=True)]
        made = account_draft(self._event.id, self._event.name, paragraphs, self._basis)
        return made.model_copy(update={"attempt": attempt})


def approve(wiki: Wiki, event: EntityDraft, proposal: Proposal) -> None:
    _replace(wiki, event, proposal.facts)
    event.set("completed", True)


def _runs(scenes: Sequence[Scene]) -> list[list[Scene]]:
    runs: list[list[Scene]] = []
    for scene in scenes:
        run = runs[-1] if runs else []
        alike = run and (run[0].source_id, run[0].secret) == (scene.source_id, scene.secret)
        if alike and sum(len(s.summary or "") for s in (*run, scene)) <= _PARAGRAPH:
            run.append(scene)
        else:
            runs.append([scene])
    return runs


def _paragraph(run: Sequence[Scene], text: str) -> Fact:
    return Fact(
        id=fact_id(run[0].id, ACCOUNT),
        text=text or run[0].name,  # empty only while a cost is estimated
        section=ACCOUNT,
        secret=run[0].secret,
        drawn_from=[scene.id for scene in run],
        source_id=run[0].source_id,
        locator=run[0].locator,
        also_cited=[scene.citation for scene in run[1:]],
    )


def write_account(wiki: Wiki, event: EntityDraft, text: str, source_id: str | None = None) -> None:
    """In a person's own words. Blank lines part its paragraphs.

    It belongs to the last source that the event is told in, so that `--until` still holds it back.
    """
    told = {scene.source_id for scene in event.entity.scenes}
    told |= {fact.source_id for fact in event.entity.account}
    in_order = [info.source_id for info in wiki.sources.all()[0] if info.source_id in told]
    fields = {"section": ACCOUNT, "source_id": source_id or next(reversed(in_order), None)}
    texts = dict.fromkeys(filter(None, (part.strip() for part in text.split("\n\n"))))
    _replace(wiki, event, [Fact(id=fact_id(event.id, t), text=t, **fields) for t in texts])


def _replace(wiki: Wiki, event: EntityDraft, paragraphs: Sequence[Fact]) -> None:
    """Paragraphs that keep their place are edited there, and keep a person's marks."""
    old = [fact for fact in replaceable(event.entity) if event.has_fact(fact.id)]
    hidden = {scene for fact in old if fact.secret for scene in fact.drawn_from}
    kept = 0
    while kept < min(len(old), len(paragraphs)) and old[kept].id == paragraphs[kept].id:
        kept += 1
    for fact in old[kept:]:
        event.remove_fact(fact.id)
    for number, fact in enumerate(paragraphs):
        fact = fact.model_copy(update={"approved_at": wiki.now()})
        fact.secret = fact.secret or not hidden.isdisjoint(fact.drawn_from)
        if number >= kept:
            event.add_fact(fact.data())
            continue
        stored = fact.data()
        event.set_on_fact(fact.id, **{key: stored.get(key) for key in _REWRITTEN})
