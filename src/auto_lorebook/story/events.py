"""Finds and makes the events that scenes and dates belong to."""

from auto_lorebook.lore.entity import Entity, WorldDate
from auto_lorebook.lore.errors import LoreError, NotFoundError, did_you_mean
from auto_lorebook.store.draft import Draft
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.wiki import Wiki


def event_called(wiki: Wiki, name: str) -> Entity | None:
    """A battle may share its name with a town."""
    ids = [entity_id for entity_id in wiki.candidates(name) if entity_id.startswith("events/")]
    return wiki.find(ids[0] if len(ids) == 1 else name) if ids else None


def find_event(wiki: Wiki, name: str) -> Entity:
    if event := event_called(wiki, name):
        return event
    wiki.refuse_if_broken(name)
    if others := wiki.candidates(name):
        raise LoreError(
            f"{others[0]} is not an event. If it should be, run `auto-lorebook entities rename "
            f"{others[0]} --category events`."
        )
    raise NotFoundError(f'No event is called "{name}".{near_miss(wiki, name)}')


def near_miss(wiki: Wiki, name: str) -> str:
    names = filter(None, map(wiki.index.name_of, wiki.index.in_category("events")))
    return did_you_mean(name, names)


def new_event(wiki: Wiki, draft: Draft, name: str, date: WorldDate | None) -> EntityDraft:
    if not name.strip():
        raise LoreError("A name cannot be empty.")
    wiki.refuse_if_broken(name)
    if old := event_called(wiki, name):
        raise LoreError(
            f"{old.id} exists already. Change it with "
            f"`auto-lorebook timeline set {old.slug} --date DATE`."
        )
    event = EntityDraft.create(draft, name, "events")
    event.set("date", date.data() if date else None)
    return event
