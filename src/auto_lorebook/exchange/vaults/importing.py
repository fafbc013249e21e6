"""Drafts the import of a vault, or of what has changed in it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from auto_lorebook.exchange.books.importing import Outcome
from auto_lorebook.exchange.books.stored_books import free_id
from auto_lorebook.exchange.vaults.audience import Audience
from auto_lorebook.exchange.vaults.editions import Earlier, is_cut_already, shelve
from auto_lorebook.exchange.vaults.known import Known
from auto_lorebook.exchange.vaults.ledger import Ledger, Placed, placed_by_others, whereabouts
from auto_lorebook.exchange.vaults.links import Links
from auto_lorebook.exchange.vaults.note import Note
from auto_lorebook.exchange.vaults.pictures import Pictures
from auto_lorebook.exchange.vaults.placing import Place, Placer, paired
from auto_lorebook.exchange.vaults.secrecy import fault, open_lines
from auto_lorebook.exchange.vaults.shaping import Shaper
from auto_lorebook.exchange.vaults.taking_back import remove_entity, take_back_pictures, withdraw
from auto_lorebook.exchange.vaults.vault import Vault
from auto_lorebook.exchange.vaults.writing import Writer, stamped
from auto_lorebook.index.entity_file import parse_entity
from auto_lorebook.lore.change import Asked
from auto_lorebook.lore.entity import Activation, Entity, Origin, entity_path
from auto_lorebook.lore.proposal import Decisions, fingerprint, head_fingerprint
from auto_lorebook.lore.source import NOTES
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


@dataclass(frozen=True)
class Options:
    audience: Audience
    category: str | None = None  # for notes that give none
    overwrite: bool = False
    apart: Collection[str] = ()  # entities that no note may join
    may_reveal: bool = False  # a person has just said who may see it


@dataclass
class VaultOutcome(Outcome):
    arrived: dict[str, Place] = field(default_factory=dict)  # the new notes, by path
    pictures: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)


def draft_import(
    wiki: Wiki, vault: Vault, earlier: Earlier | None, options: Options
) -> "VaultImport":
    """A secret fact hides whatever seems to retell it. Where one would, it is kept as text."""
    job = VaultImport(wiki, vault, earlier, options)
    if losing := job.losses():
        job = VaultImport(wiki, vault, earlier, options, as_text=losing)
    return job


class VaultImport:
    def __init__(
        self,
        wiki: Wiki,
        vault: Vault,
        earlier: Earlier | None,
        options: Options,
        as_text: Collection[str] = (),
    ) -> None:
        self._wiki, self._vault, self._options, self._as_text = wiki, vault, options, as_text
        self._source_id = earlier.source_id if earlier else free_id(wiki, NOTES, vault.digest)
        self._old = earlier.ledger if earlier else Ledger()
        self._pairs = paired(self._old.notes, vault.notes)
        self._ids = whereabouts(wiki, self._source_id, self._old)
        self._known = Known(wiki, self._source_id, set(self._ids.values()))
        self._approved = dict(wiki.pending.decisions(self._source_id).approved)
        self.ledger = Ledger(audience=options.audience)
        self.outcome = VaultOutcome(self._source_id)
        self.draft = wiki.draft(f"{'Update' if self._old.notes else 'Import'} {vault.files.title}")
        self.draft.asked = Asked.TO_HIDE
        if options.may_reveal and self._old.notes:
            self.draft.asked |= Asked.TO_REVEAL
        self._others = placed_by_others(wiki, self._source_id)
        self._placer = Placer(wiki, options.category, options.apart)
        self._make()

    def _was(self, note: Note) -> Placed | None:
        return self._old.notes.get(self._pairs.get(note.key, ""))

    def _make(self) -> None:
        wiki, draft, audience = self._wiki, self.draft, self._options.audience
        hidden = {note.key for note in self._vault.notes if not audience.shows(note)}
        notes = self._place(hidden)
        pictures = Pictures(draft, self._vault.files, self._old.pictures)
        hidden |= {note.key for note in notes if self._joins_a_secret(note)}
        names = {name for n in notes if n.key in hidden for name in (n.name, *n.aliases)}
        heard = self._known.names_heard(names)
        links = Links(wiki.index, self._placer, pictures, notes, hidden)
        shaper = Shaper(Canon(wiki), self._source_id, self._placer, links, heard)
        for note in notes:
            was, placed = self._was(note), self._start(note, note.key in hidden, heard)
            is_text = placed.is_enclosed and placed.entity in self._as_text
            copied = len(pictures.written)
            remarks = shaper.shape(
                note, placed, was, is_unasked=audience.is_unasked(note), as_text=is_text
            )
            if was and copied == len(pictures.written) and self._is_same(note, was, placed):
                self.ledger.notes[note.key] = was
                continue
            self.ledger.notes[note.key] = placed
            self.outcome.notes += remarks
            self._write(note, was, placed)
        for key in sorted(self._ids.keys() - self._pairs.values(), reverse=True):
            self._remove(self._old.notes[key], self._ids[key])
        self.ledger.pictures, self.outcome.pictures = pictures.copied, pictures.written
        gone = (old for path, old in self._old.pictures.items() if path not in pictures.copied)
        take_back_pictures(wiki, draft, gone)
        self.outcome.left_out |= self._vault.files.left_out | pictures.left_out()
        shelve(wiki, draft, self._source_id, self._vault)
        self.ledger.save(draft, self._source_id)
        draft.edit(SourcePaths(self._source_id).decisions, Decisions)["approved"] = self._approved

    def _is_same(self, note: Note, was: Placed, now: Placed) -> bool:
        """A note is left alone until it changes, whatever has been renamed or revealed here."""
        is_chosen_anew = self._options.audience != self._old.audience or (
            self._options.may_reveal and was.is_hidden != now.is_hidden
        )
        return was.digest == now.digest and note.key in self._old.notes and not is_chosen_anew

    def _place(self, hidden: Collection[str]) -> list[Note]:
        """Returns the notes that have an entity, each entity's own before any that join it."""
        fresh = []
        for note in self._vault.notes:
            if not (was := self._was(note)) and is_cut_already(self._wiki, note):
                self.outcome.left_out[note.path] = "in the wiki already, as facts"
            elif not was:
                fresh.append(note)
            elif entity_id := self._ids.get(self._pairs[note.key]):
                self._placer.keep(note, was, entity_id)
            else:
                self.ledger.notes[note.key] = was
                if was.digest != note.digest:
                    self.outcome.kept[note.name] = ["you deleted or merged it"]
        self._placer.place(fresh, hidden)
        places = self._placer.places
        notes = (note for note in self._vault.notes if note.key in places)
        return sorted(notes, key=lambda note: (places[note.key].is_joined, note.key in hidden))

    def _joins_a_secret(self, note: Note) -> bool:
        """Shown, it would tell players of an entity that they do not know, or whose an alias is."""
        place, index = self._placer.places[note.key], self._wiki.index
        if not place.is_joined or not index.name_of(place.id):
            return False
        was = self._was(note)
        ours = [alias["name"] for alias in was.fields.get("aliases", ())] if was else []
        is_a_mask = note.name not in ours and index.is_secret_alias(note.name)
        return is_a_mask or not self._known.shows(place.id)

    def _start(self, note: Note, is_hidden: bool, heard: Collection[str]) -> Placed:
        """A hidden note hides its entity too, unless players know of that already."""
        place, was = self._placer.places[note.key], self._was(note)
        if was and was.is_hidden:
            is_known = was.is_enclosed
        else:
            is_known = place.is_joined or note.name in heard
            is_known = is_known or (is_hidden and self._known.has_facts(place.id))
        first_path = (was.first_path or self._pairs[note.key]) if was else ""
        return Placed(
            entity=place.id,
            title=note.name,
            digest=note.digest,
            first_path="" if first_path == note.key else first_path,
            is_joined=place.is_joined,
            is_hidden=is_hidden,
            is_enclosed=is_hidden and is_known,
        )

    def _origin(self, note: Note, placed: Placed) -> Origin:
        """A note that holds only secrets does not tell players that its subject exists."""
        is_known = placed.is_enclosed or not placed.text or bool(open_lines(placed.text))
        return Origin(source_id=self._source_id, entry=note.key, known=is_known)

    def _write(self, note: Note, was: Placed | None, now: Placed) -> None:
        place = self._placer.places[note.key]
        writer = Writer(self.draft, place.id, overwrite=self._options.overwrite)
        base = was or Placed(entity=place.id)
        writer.text(was or self._brought_before(note, place) or base, now)
        if problem := fault(now.text):
            self.outcome.notes.append(f"{note.path}: {problem} Until then, they are not shown.")
        if not was:
            self.outcome.arrived[note.key] = place
        if not was and not place.is_joined:
            self._add(note, place, now)
        elif now != was:
            self._revise(note, writer, base, now)
        for found, what in ((self.outcome.changed, writer.taken), (self.outcome.kept, writer.kept)):
            if what and (was or place.is_joined):
                found[place.name] = list(dict.fromkeys([*found.get(place.name, ()), *what]))

    def _brought_before(self, note: Note, place: Place) -> Placed | None:
        """The note may have come in with another import, as part of a larger or smaller folder."""
        return self._others.get((place.id, note.stem)) if place.is_joined else None

    def _add(self, note: Note, place: Place, now: Placed) -> None:
        facts = [stamped(fact, self._wiki.now()) for fact in now.facts.values()]
        head = {"entity": place.name, "category": place.category, "slug": place.id.split("/")[1]}
        entity = Entity.model_validate(head | now.fields | {"facts": facts})
        entity.created_by_ingest, entity.origin = self._source_id, self._origin(note, now)
        if place.name != note.name:
            entity.activation = Activation(keywords=[note.name])
            self.outcome.notes.append(f'{note.path}: its name is taken, so it is "{place.name}".')
        self.draft.put(entity_path(place.id), entity)
        self._approved |= {fact["id"]: fingerprint(fact) for fact in facts}
        self._approved[entity.origin.record] = head_fingerprint(entity)
        self.outcome.added.append(entity)

    def _revise(self, note: Note, writer: Writer, was: Placed, now: Placed) -> None:
        place = self._placer.places[note.key]
        entity = EntityDraft(self.draft, place.id)
        writer.fields(entity, was, now)
        for fact_id in writer.facts(entity, was, now, self._wiki.now()):
            self._approved[fact_id] = fingerprint(entity.fact(fact_id))
        before = entity.entity
        if place.is_joined or not before.origin or before.created_by_ingest != self._source_id:
            return
        if place.name != before.name:
            entity.set("entity", place.name)
            writer.taken.append("name")
        origin = self._origin(note, now)
        entity.set("origin", origin.data())
        if self._approved.pop(before.origin.record, None) == head_fingerprint(before):
            self._approved[origin.record] = head_fingerprint(self._entity(place.id))

    def _entity(self, entity_id: str) -> Entity:
        path = entity_path(entity_id)
        return parse_entity(self.draft.read(path) or b"", path)

    def _remove(self, was: Placed, entity_id: str) -> None:
        """For a note that has left the vault. Its own entity goes too, if nothing holds it up."""
        name = self._wiki.index.name_of(entity_id) or was.title
        is_shared = any(place.id == entity_id for place in self._placer.places.values())
        if was.is_joined:
            withdraw(self.draft, was, entity_id)
            self.outcome.changed.setdefault(name, []).append("a note has left the vault")
        elif not is_shared and remove_entity(self._wiki, self.draft, was, entity_id):
            self.outcome.removed.append(name)
        else:
            self.outcome.kept[name] = ["it has left the vault, but you edited or linked it"]

    def losses(self) -> set[str]:
        """The entities of which players would lose something to a hidden note's facts."""
        ids = {p.entity for p in self.ledger.notes.values() if p.is_enclosed and p.facts}
        ids = set(filter(self._wiki.index.name_of, ids))
        return self._known.losses({entity_id: self._entity(entity_id) for entity_id in ids}, ids)
