"""Drafts the import of a book, or of a new edition of one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from auto_lorebook.exchange.books.book import Entry
from auto_lorebook.exchange.books.content import is_an_echo, without_ours
from auto_lorebook.exchange.books.editions import Edition, paired
from auto_lorebook.exchange.books.entities import as_entity, as_imported, is_named_for, name_of
from auto_lorebook.exchange.books.revising import Revision, is_untouched
from auto_lorebook.exchange.books.stored_books import Arrival, free_id, shelve
from auto_lorebook.lore.bindings import numbers_in, token
from auto_lorebook.lore.change import Asked
from auto_lorebook.lore.entity import Entity, entity_path
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key, slugify
from auto_lorebook.lore.proposal import Decisions, fingerprint, head_fingerprint
from auto_lorebook.lore.source import NOTES
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.layout import SourcePaths, prose_path
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


@dataclass
class Outcome:
    source_id: str
    added: list[Entity] = field(default_factory=list)
    changed: dict[str, list[str]] = field(default_factory=dict)  # what, by entity's name
    removed: list[str] = field(default_factory=list)
    kept: dict[str, list[str]] = field(default_factory=dict)  # hand edits that the book disputes
    notes: list[str] = field(default_factory=list)


class Import:
    """With `earlier`, it updates that book: see `revising`."""

    def __init__(
        self,
        wiki: Wiki,
        arrival: Arrival,
        earlier: Edition | None = None,
        category: str | None = None,
        *,
        overwrite: bool = False,
    ) -> None:
        self._wiki, self._category, self._overwrite = wiki, category, overwrite
        kind = NOTES if arrival.is_vault else "book"
        self._source_id = earlier.info.source_id if earlier else free_id(wiki, kind, arrival.digest)
        self.outcome = Outcome(self._source_id)
        self._canon = Canon(wiki)
        self.arrival, self.earlier = arrival, earlier
        self._old_ids = wiki.index.imported_ids(self._source_id)
        self._ours = {key: e for key, i in self._old_ids.items() if (e := wiki.index.entity(i))}
        if earlier and (problems := wiki.index.problems()):
            raise LoreError(f"{problems[0]} It may be this book's, so mend it first.")
        self._old = earlier.arrival.book.entries if earlier and earlier.is_in_use else []
        self._arrival = self._with_free_bindings(arrival, earlier)
        self._pairs = paired(self._old, self._arrival.book.entries)
        self._names: set[str] = set()
        self._numbers: Counter[str] = Counter()
        self._clashes = self._echoes = 0
        self.draft = wiki.draft(f"{'Update' if earlier else 'Import'} {arrival.title}")
        self.draft.asked = Asked.TO_HIDE  # what the book marks secret
        self._make()

    def _with_free_bindings(self, arrival: Arrival, earlier: Edition | None) -> Arrival:
        """A number that is in use here would put the book's words in another character's mouth."""
        numbers = dict(earlier.info.renumbered) if earlier else {}
        wanted = _own_numbers(arrival)
        if not wanted:
            return arrival.renumbering(numbers)
        had = _own_numbers(earlier.arrival) if earlier else set()
        used = set(self._wiki.index.bindings())
        for entity in filter(None, map(self._wiki.index.entity, self._wiki.index.with_tokens())):
            used.update(numbers_in(entity.model_dump_json()))
        free = max([*used, *numbers.values(), *wanted]) + 1
        for number in sorted(n for n in used & wanted if n not in had and n not in numbers):
            numbers[number], free = free, free + 1
            self.outcome.notes.append(f"Its {token(number)} is {token(numbers[number])} here.")
        return arrival.renumbering(numbers)

    def _make(self) -> None:
        entries, draft = self._arrival.book.entries, self.draft
        shelve(self._wiki, draft, self._source_id, self._arrival)
        self._record = draft.edit(SourcePaths(self._source_id).decisions, Decisions)
        self._record["approved"] = dict(self._record.get("approved") or {})
        placed = {entry.key: found for entry in entries if (found := self._placed(entry))}
        ids = {key: entity_id for key, (entity_id, _) in placed.items()}
        for entry in entries:
            old, place = self._pairs.get(entry.key), placed.get(entry.key)
            if place and old:
                theirs = as_entity(self._without_ours(entry, old), self._source_id, *place, ids)
                self._revise(old, theirs)
                if theirs.name not in self.outcome.kept and (fields := _differing(old, entry)):
                    self.outcome.changed.setdefault(theirs.name, fields)
            elif place:
                self._add(as_entity(entry, self._source_id, *place, ids))
            elif old and (old.settings, old.facts) != (entry.settings, entry.facts):
                self.outcome.kept[name_of(entry)] = ["you deleted or merged it"]
        staying = {old.key for old in self._pairs.values()}
        for old in self._old:
            if old.key not in staying and old.key in self._ours:
                self._remove(old)
        if self._echoes == len(entries):
            self.draft = self._wiki.draft(draft.label)
        self.outcome.notes += self._remarks()

    def _remarks(self) -> Iterator[str]:
        if self._echoes:
            yield f"Passed over {counted(self._echoes, 'entry')} of this wiki's own."
        entries = self._arrival.book.entries
        if not self.earlier and any("{{char}}" in entry.get("content") for entry in entries):
            yield "Its {{char}} and {{user}} stay as written, for a front end to fill."
        if self._clashes:
            yield (
                f"Numbered {counted(self._clashes, 'name')} that the wiki has already. If any are "
                "one entity, `auto-lorebook entities merge` joins them."
            )

    def _placed(self, entry: Entry) -> tuple[str, str] | None:
        """The id and name of an entry's entity; None if a person has deleted that."""
        if old := self._pairs.get(entry.key):
            if not (ours := self._ours.get(old.key)):
                return None
            if name_of(old) == name_of(entry) or is_named_for(ours.name, entry):
                return ours.id, ours.name
            if self._wiki.index.named(name_of(entry)) == [ours.id]:
                return ours.id, name_of(entry)
            return ours.id, self._free_name(name_of(entry))
        if is_an_echo(self._canon, entry):
            self._echoes += 1
            return None
        name = self._free_name(name_of(entry))
        stem = f"{entry.head.get('category') or self._category or 'concepts'}/{slugify(name)}"
        entity_id = stem
        while self.draft.exists(entity_path(entity_id)):
            self._numbers[stem] += 1
            entity_id = f"{stem}-{self._numbers[stem] + 1}"
        self.draft.write(entity_path(entity_id), b"")
        return entity_id, name

    def _without_ours(self, entry: Entry, old: Entry) -> Entry:
        return without_ours(self._canon, entry, self._old_ids.get(old.key, ""), self._source_id)

    def _free_name(self, wanted: str) -> str:
        name, key = wanted, name_key(wanted)
        self._clashes += bool(self._wiki.index.named(wanted))
        while name_key(name) in self._names or self._wiki.index.named(name):
            self._numbers[key] += 1
            name = f"{wanted} ({self._numbers[key] + 1})"
        self._names.add(name_key(name))
        return name

    def _settle_aliases(self, entity: Entity, own: Sequence[str] = ()) -> None:
        """An alias has to point one way. One that cannot stays as a key."""
        mine, free = set(map(name_key, own)), []
        for alias in entity.aliases:
            key = name_key(alias.name)
            if key in mine or not (key in self._names or self._wiki.index.named(alias.name)):
                free.append(alias)
                self._names.add(key)
            else:
                self.outcome.notes.append(f'{entity.name}: the alias "{alias.name}" is taken.')
        entity.aliases = free

    def _add(self, entity: Entity) -> None:
        self._settle_aliases(entity)
        if entity.date and (fault := self._wiki.context().calendar.fault(entity.date)):
            self.outcome.notes.append(f"{entity.name}: in this wiki's calendar, {fault}")
        for fact in entity.facts:
            fact.approved_at = self._wiki.now()
        self.draft.put(entity_path(entity.id), entity)
        self._remember(entity)
        self.outcome.added.append(entity)

    def _remember(self, entity: Entity) -> None:
        """So that `reject-ingest` can tell what a person has edited since."""
        marks = {fact.id: fingerprint(fact.data()) for fact in entity.facts}
        key = entity.origin.record if entity.origin else ""
        self._record["approved"] |= marks | {key: head_fingerprint(entity)}

    def _base(self, old: Entry) -> tuple[Entity, Entity]:
        """An entity as the earlier edition would make it, and as it stands."""
        ours = self._ours[old.key]
        return as_imported(self._without_ours(old, old), ours, self._source_id, self._old_ids), ours

    def _revise(self, old: Entry, theirs: Entity) -> None:
        base, ours = self._base(old)
        if theirs.name == ours.name:
            base.name = ours.name
        if theirs.aliases != base.aliases:
            self._settle_aliases(theirs, ours.names)
        if base == theirs:
            return
        revision = Revision(self._wiki, EntityDraft(self.draft, ours.id), self._overwrite)
        self._remember(revision.make(base, theirs))
        if revision.taken:
            self.outcome.changed[theirs.name] = list(dict.fromkeys(revision.taken))
        if revision.kept:
            self.outcome.kept[theirs.name] = list(dict.fromkeys(revision.kept))

    def _remove(self, old: Entry) -> None:
        base, ours = self._base(old)
        entity = EntityDraft(self.draft, ours.id)
        if self._is_linked(ours.id) or not is_untouched(entity, base):
            entity.set("origin", None)
            self.outcome.kept[ours.name] = ["it has left the book, but you edited or linked it"]
        else:
            self.draft.delete(entity.path)
            self.draft.delete(prose_path(ours.id))
            self.outcome.removed.append(ours.name)

    def _is_linked(self, entity_id: str) -> bool:
        """Whether a fact or a scene from outside the book points at an entity."""
        index, references = self._wiki.index, []
        for _, fact in index.referring(entity_id):
            if fact.source_id != self._source_id:
                references += fact.references
        for event in index.with_scenes():
            if event.id not in self._old_ids.values():
                references += [ref for scene in event.scenes for ref in scene.references]
        return entity_id in map(index.spellings().target, references)


def _differing(old: Entry, new: Entry) -> list[str]:
    was, now = old.row or {}, new.row or {}
    fields = (key for key in {**was, **now} if key not in ("id", "uid"))
    return [key for key in fields if was.get(key) != now.get(key)]


def _own_numbers(arrival: Arrival) -> set[int]:
    """Only a Serene Pub book has a cast of its own. Another's tokens mean this wiki's."""
    return set(numbers_in(ascii(arrival.value))) if arrival.book.format == "serene-pub" else set()
