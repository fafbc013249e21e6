"""Changes how an entity stands, by writing a fact that sets one attribute."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from auto_lorebook.curation.facts import add_fact
from auto_lorebook.lore.attributes import HOLDER, KIND, LOCATION, PROGRESS, STATE
from auto_lorebook.lore.entity import Entity, Fact, is_id
from auto_lorebook.lore.errors import LoreError, did_you_mean
from auto_lorebook.lore.view import PLAYERS, View, is_secret_entity, is_secret_fact
from auto_lorebook.lore.wording import shortened
from auto_lorebook.store.draft import Draft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import has_value, story_order
from auto_lorebook.wiki.view.seen import SeenEntity

# For each attribute: its section, and what is said when it is set and when it is unset.
_SAID = {
    LOCATION: ("whereabouts", "{name} is at {value}.", "Nobody knows where {name} is."),
    HOLDER: ("whereabouts", "{value} has {name}.", "Nobody is known to have {name}."),
    STATE: ("history", "{name} is {value}.", "{name} is active."),
    PROGRESS: ("history", '"{name}" is {value}.', '"{name}" is open.'),
    KIND: ("overview", '"{name}" is a {value}.', '"{name}" is of no particular kind.'),
}


class Setter:
    """Drafts such facts. Each belongs to `source_id`, or else to the latest game."""

    def __init__(self, canon: Canon, draft: Draft, source_id: str | None) -> None:
        self._canon, self._wiki, self.draft = canon, canon.wiki, draft
        self._is_dated = source_id is not None
        self.source_id = source_id or canon.wiki.sources.latest()
        self.notes: dict[str, None] = {}  # what the person should know

    def set(self, entity: SeenEntity, attribute: str, value: str, **fields: Any) -> None:
        """`fields` are the fact's own, such as its `text`. An empty `value` unsets."""
        canon, was = self._canon, entity.now.get(attribute)
        is_so = has_value(canon, entity, attribute, value) if value else was is None
        if is_so and not (self._is_dated or fields.get("text")):
            return
        fact: dict[str, Any] = {
            "text": _worded(entity, attribute, self._named(attribute, value)),
            "section": _SAID[attribute][0],
            "sets": {attribute: value},
            "source_id": self.source_id,
        }
        if was and was.fact:
            fact |= self._following(entity, attribute, was.fact, was.text)
        if self._wiki.index.is_secret_alias(value) or self.would_reveal(entity):
            fact["secret"] = True
        fact |= {key: given for key, given in fields.items() if given is not None}
        added = add_fact(self._wiki, self.draft, entity, fact)
        edit = f"auto-lorebook facts edit {added.id}"
        if added.secret and not fields.get("secret"):
            self.kept_secret(added)
        # A person's own sentence may say more, which still holds.
        elif was and was.fact and attribute in (LOCATION, HOLDER) and not added.ends:
            told = f"If it is no longer true, run `{edit} --ends {was.fact.id}`."
            self.notes[f'"{shortened(was.fact.text, 60)}" still stands. {told}'] = None

    def would_reveal(self, entity: Entity) -> bool:
        """Whether only its facts keep it from the players, so that one open fact would show it."""
        if is_secret_entity(entity) or not self._wiki.index.has_secrets():
            return False
        return self._players is None or self._players.gives_away(entity.name)

    @cached_property
    def _players(self) -> Canon | None:
        """None while a file cannot be read, so that what they know is unknown."""
        with suppress(LoreError):
            return Canon(self._wiki, View(PLAYERS))
        return None

    def kept_secret(self, fact: Fact) -> None:
        flags = '--no-secret --known-to ""' if fact.known_to else "--no-secret"
        told = f"To tell the players, run `auto-lorebook facts edit {fact.id} {flags}`."
        self.notes[f"This follows from a secret, so it is secret too. {told}"] = None

    def _named(self, attribute: str, value: str) -> str:
        if attribute not in (LOCATION, HOLDER) or not value:
            return value
        if is_id(value):
            return self._wiki.find(value).name
        if self._wiki.index.is_secret_alias(value):
            return value
        if name := self._canon.name_of(self._canon.target(value) or ""):
            return name
        hint = did_you_mean(value, self._wiki.index.all_names())
        self.notes[f'No entity is called "{value}", so it is kept as text.{hint}'] = None
        return value

    def _following(self, entity: SeenEntity, attribute: str, old: Fact, was: str) -> dict[str, Any]:
        """What a new fact takes from the one that gave the attribute its value."""
        fields: dict[str, Any] = {"secret": is_secret_fact(old), "known_to": old.known_to}
        *places, own = story_order(
            self._canon, [*entity.facts, Fact(text="-", source_id=self.source_id)]
        )
        if own < places[[fact.id for fact in entity.facts].index(old.id)]:
            if self._is_dated:
                self.notes[f"A later fact still gives {entity.name} the {attribute} {was}."] = None
                return fields
            fields["source_id"] = None  # which puts it last
        if old.text == _worded(entity, attribute, was):
            fields["ends"] = [f"{entity.id}:{old.id}"]
        return fields


def _worded(entity: SeenEntity, attribute: str, value: str) -> str:
    if (attribute, value, entity.category) == (STATE, "active", "characters"):
        value = "alive and about"
    said = _SAID[attribute][1 if value else 2].format(name=entity.name, value=value)
    return said[0].upper() + said[1:]
