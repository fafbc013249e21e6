"""Works out what each note puts into the wiki: its text, its entity's fields, and facts."""

import posixpath
from collections.abc import Collection
from typing import Any

from auto_lorebook.exchange.vaults.ledger import Placed
from auto_lorebook.exchange.vaults.links import Links
from auto_lorebook.exchange.vaults.note import Note
from auto_lorebook.exchange.vaults.placing import Place, Placer
from auto_lorebook.exchange.vaults.properties import Details, details
from auto_lorebook.exchange.vaults.secrecy import enclosed, guarded
from auto_lorebook.lore.entity import Alias, Fact
from auto_lorebook.lore.markdown import escape
from auto_lorebook.lore.names import digest, name_key, words
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import has_value


class Shaper:
    """`heard` are the names that players know, which may not be made secret."""

    def __init__(
        self, canon: Canon, source_id: str, placer: Placer, links: Links, heard: Collection[str]
    ) -> None:
        self._canon, self._source_id, self._placer = canon, source_id, placer
        self._links, self._heard = links, heard
        self._aliases: dict[str, str] = {}  # the entity that each was given to, by its key
        self._remarks: list[str] = []

    def shape(
        self,
        note: Note,
        placed: Placed,
        was: Placed | None,
        *,
        is_unasked: bool,
        as_text: bool,
    ) -> list[str]:
        """Fills in `placed`, and returns what a person should know of that.

        With `as_text`, its properties are lines of its notes rather than facts.
        """
        place, self._remarks = self._placer.places[note.key], []

        def resolve(target: str) -> tuple[str, str] | None:
            other = self._links.place(target, note.key)
            return (other.id, other.name) if other and other.id != place.id else None

        found = details(note, place.name, place.category, resolve)
        above = self._fields(note, found, placed, was)
        below = [enclosed(text) if secret else text for text, secret in found.passages]
        for fact in found.facts:
            if as_text:
                below.append(escape(fact.text))
            else:
                self._add_fact(fact, note, placed, was)
        parts = [guarded(note.text, is_unasked=is_unasked), *below]
        text = self._links.moved("\n\n".join(filter(None, parts)), note.key)
        # A picture that the text shows already is not shown again.
        opening = [part for part, picture in above if not picture or picture not in text]
        placed.text = "\n\n".join(filter(None, [*opening, text]))
        return self._remarks

    def _fields(
        self, note: Note, found: Details, placed: Placed, was: Placed | None
    ) -> list[tuple[str, str | None]]:
        """Returns as text what cannot be a field, since that is taken or players would see it."""
        place, fields = self._placer.places[note.key], placed.fields
        entity = self._canon.wiki.index.entity(place.id)
        text: list[tuple[str, str | None]] = []

        def is_free(name: str) -> bool:
            is_ours = not place.is_joined or (was is not None and name in was.fields)
            return not placed.is_enclosed and (is_ours or not getattr(entity, name, None))

        pictures = (self._links.embed(written, note.key) for written in found.pictures)
        for path in dict.fromkeys(filter(None, pictures)):
            if "image" not in fields and is_free("image"):
                fields["image"] = path
            elif not entity or path != entity.image or (was and "image" in was.fields):
                text.append((f"![[{posixpath.basename(path)}]]", posixpath.basename(path)))
        if found.summary and is_free("summary"):
            fields["summary"] = found.summary
        elif found.summary and words(found.summary) != words((entity and entity.summary) or ""):
            text.append((escape(found.summary), None))
        aliases, others = self._aliases_of(note, place, placed, was)
        if others:
            text.append((escape(f"Also called {', '.join(others)}."), None))
        had = set(entity.tags if entity else ()) - set(was.fields.get("tags", ()) if was else ())
        tags = [tag for tag in note.tags if tag not in had]
        if tags and placed.is_enclosed:
            text.append((escape(f"Tags: {', '.join(tags)}"), None))
        lists = {"aliases": aliases, "tags": [] if placed.is_enclosed else tags}
        fields |= {name: items for name, items in lists.items() if items}
        if placed.is_hidden and not placed.is_enclosed:
            fields["secret"] = True
        return text

    def _aliases_of(
        self, note: Note, place: Place, placed: Placed, was: Placed | None
    ) -> tuple[list[dict[str, Any]], list[str]]:
        """Those that it can have, and the rest. An alias has to point one way."""
        ours = {name_key(a["name"]) for a in was.fields.get("aliases", ())} if was else set()
        names = [note.name, *note.aliases] if place.is_joined else note.aliases
        aliases, others = [], []
        for key, name in {name_key(name): name for name in names if name.strip()}.items():
            owners = self._placer.owners(name)
            if key == name_key(place.name) or (place.id in owners and key not in ours):
                continue
            if set(owners) - {place.id} or self._aliases.setdefault(key, place.id) != place.id:
                self._remarks.append(f'{place.name}: the alias "{name}" is taken.')
                others.append(name)
            elif placed.is_hidden and name in self._heard:
                self._remarks.append(
                    f'{place.name}: players have heard "{name}", so it is kept in the hidden notes '
                    "rather than as an alias."
                )
                others.append(name)
            else:
                ingest = self._source_id if place.is_joined else None
                alias = Alias(name=name, added_by_ingest=ingest, secret=placed.is_enclosed)
                aliases.append(alias.data())
        return aliases, others

    def _add_fact(self, fact: Fact, note: Note, placed: Placed, was: Placed | None) -> None:
        fact.id = f"f-{digest(self._source_id, placed.first_path or note.key, fact.id)}"
        fact.source_id = fact.created_by_ingest = self._source_id
        fact.secret |= placed.is_enclosed
        is_new = not was or fact.id not in was.facts
        entity = self._canon.entity(placed.entity) if is_new else None
        for name, value in fact.sets.items() if entity else ():
            if entity and name == "race" and has_value(self._canon, entity, "species", value):
                return  # the word that engines use
            if entity and name in entity.now:
                if has_value(self._canon, entity, name, value):
                    return
                before = entity.now[name].text
                self._remarks.append(f'{entity.name}: "{fact.text}" takes over from "{before}".')
        placed.facts[fact.id] = fact.data()
