"""Threads as one view has them: what each last came to, and how long ago."""

from bisect import bisect_right
from typing import Any, NamedTuple

from auto_lorebook.lore.attributes import KIND, OPEN, PROGRESS
from auto_lorebook.lore.errors import NotFoundError, did_you_mean
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.view import is_secret_entity
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import in_story_order, is_open, moment, open_threads, value_of
from auto_lorebook.wiki.view.seen import SeenEntity, SeenFact


class Thread(NamedTuple):
    entity: SeenEntity
    opening: SeenFact | None  # its first step, which says what it is about
    step: SeenFact | None  # the latest
    source_id: str | None  # the last source that touched it
    quiet: int | None  # how many games have been played since, if that is known

    @property
    def kind(self) -> str | None:
        return value_of(self.entity, KIND)

    @property
    def progress(self) -> str:
        return value_of(self.entity, PROGRESS) or OPEN

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.entity.id,
            "entity": self.entity.name,
            "kind": self.kind,
            "progress": self.progress,
            "opening": self.opening and self.opening.text,
            "latest": self.step and self.step.text,
            "source_id": self.source_id,
            "quiet": self.quiet,
            "secret": is_secret_entity(self.entity),
        }


def threads(canon: Canon, *, closed_too: bool = False) -> list[Thread]:
    """The open ones first, and of those the longest quiet."""
    entities = canon.in_category("threads") if closed_too else open_threads(canon)
    # A game that is still to be reviewed may well have moved them on.
    told = filter(canon.wiki.index.is_cited, canon.games if entities else ())
    games = [canon.places[source_id] for source_id in told]
    found = [_thread(canon, entity, games) for entity in entities]
    return sorted(
        found, key=lambda t: (not is_open(t.entity), -(t.quiet or 0), name_key(t.entity.name))
    )


def _thread(canon: Canon, entity: SeenEntity, games: list[int]) -> Thread:
    places = canon.places
    steps = [fact for fact in entity.facts if fact.status != "disproven"]
    steps = in_story_order(canon, steps, lambda fact: fact)
    opening = steps[0] if steps else None
    # Another entity's fact moves it on too, if that is about it or ends one of its steps.
    endings = [held for step in steps if step.former for held in canon.ending(step)]
    for _, other in (*canon.about(entity.id), *endings):
        counts = other.source_id in places and other.status != "disproven"
        if counts and (not steps or _moment(canon, steps[-1]) <= _moment(canon, other)):
            steps.append(other)
    cited = (c.source_id for fact in steps for c in fact.citations if c.source_id in places)
    last = max(filter(None, cited), key=places.__getitem__, default=None)
    quiet = len(games) - bisect_right(games, places[last]) if last else None
    return Thread(entity, opening, steps[-1] if steps else None, last, quiet)


def _moment(canon: Canon, fact: SeenFact) -> tuple[int, float]:
    return moment(canon, fact.source_id, fact.locator) if fact.source_id else (len(canon.places), 0)


def find_thread(canon: Canon, name: str) -> SeenEntity:
    """By a whole name, since it is to be changed. A quest may share its name with a relic."""
    wiki = canon.wiki
    ids = [entity_id for entity_id in wiki.candidates(name) if entity_id.startswith("threads/")]
    if ids:
        return canon.find_exactly(ids[0] if len(ids) == 1 else name)
    wiki.refuse_if_broken(name)
    known = filter(None, map(wiki.index.name_of, wiki.index.in_category("threads")))
    hint = did_you_mean(name, known) or " See `auto-lorebook threads --all`."
    raise NotFoundError(f'No thread is called "{name}".{hint}')
