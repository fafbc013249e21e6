"""Drafts the import of a book, or of a new edition of one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from auto_lorebook.exchange.books.book import Entry
from auto_lorebook.exchange.books.editions import Edition, paired
from auto_lorebook.exchange.books.entities import (
    as_entity,
    is_named_for,
    lines_of,
    name_of,
    unlabelled,
)
from auto_lorebook.exchange.books.revising import Revision, is_untouched
from auto_lorebook.exchange.books.shelf import Arrival, shelve
from auto_lorebook.lore.bindings import numbers_in, token
from auto_lorebook.lore.entity import Entity, entity_path
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key, slugify
from auto_lorebook.lore.proposal import Decisions, fingerprint, head_fingerprint
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.layout import SourcePaths, prose_path
from auto_lorebook.wiki.canon import Canon
from auto_lorebook.wiki.entity_draft import EntityDraft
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
        self._source_id = earlier.info.source_id if earlier else _free_id(wiki, arrival)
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
        self._make()

    def _with_free_bindings(self, arrival: Arrival, earlier: Edition | None) -> Arrival:
        """A number that is in use here would put the book's words in another character's mouth."""
        numbers = dict(earlier.info.renumbered) if earlier else {}
        wanted = _own_numbers(arrival)
        had = _own_numbers(earlier.arrival) if earlier else set()
        used = set(self._wiki.index.bindings())
        for entity in filter(None, map(self._wiki.index.entity, self._wiki.index.with_tokens())):
            used.update(numbers_in(entity.model_dump_json()) if wanted else ())
        free = max([*used, *numbers.values(), *numbers_in(ascii(arrival.value))], default=0) + 1
        for number in sorted(n for n in used & wanted if n not in had and n not in numbers):
            numbers[number], free = free, free + 1
            self.outcome.notes.append(f"Its {token(number)} is {token(numbers[number])} here.")
        return arrival.renumbering(numbers)

    def _make(self) -> None:
        entries, draft = self._arrival.book.entries, self.draft
        shelve(self._wiki, draft, self._source_id, self._arrival)
        self._record = draft.edit(SourcePaths(self._source_id).decisions, Decisions)
        self._record["approved"] = dict(self._record.get("approved") or {})
        placed = {e.key: found for e in entries if (found := self._placed(e))}
        ids = {key: entity_id for key, (entity_id, _) in placed.items()}
        for entry in entries:
            old = self._pairs.get(entry.key)
            if entry.key in placed:
                given = self._less_ours(entry, old.key) if old else entry
                theirs = as_entity(given, self._source_id, *placed[entry.key], ids)
                self._revise(old, theirs) if old else self._add(theirs)
                if old and theirs.name not in self.outcome.kept and _differing(old, entry):
                    self.outcome.changed.setdefault(theirs.name, _differing(old, entry))
            elif old and (old.settings, old.facts) != (entry.settings, entry.facts):
                self.outcome.kept[name_of(entry)] = ["you deleted or merged it"]
        staying = {old.key for old in self._pairs.values()}
        for old in (old for old in self._old if old.key not in staying and old.key in self._ours):
            self._remove(old)
        if self._echoes:
            self.outcome.notes.append(
                f"Passed over {counted(self._echoes, 'entry')} of this wiki's own."
            )
        if self._echoes == len(entries):
            self.draft = self._wiki.draft(draft.label)
        if any("{{char}}" in entry.get("content") for entry in entries) and not self.earlier:
            self.outcome.notes.append(
                "Its {{char}} and {{user}} stay as written, for a front end to fill."
            )
        if self._clashes:
            self.outcome.notes.append(
                f"Numbered {counted(self._clashes, 'name')} that the wiki has already. If any are "
                "one entity, `auto-lorebook entities merge` joins them."
            )

    def _placed(self, entry: Entry) -> tuple[str, str] | None:
        """The id and name of an entry's entity; None if a person has deleted that."""
        if old := self._pairs.get(entry.key):
            if not (ours := self._ours.get(old.key)):
                return None
            is_same = name_of(old) == name_of(entry) or is_named_for(ours.name, entry)
            if is_same or self._wiki.index.named(name_of(entry)) == [ours.id]:
                return ours.id, ours.name if is_same else name_of(entry)
            return ours.id, self._free_name(name_of(entry))
        if self._is_an_echo(entry):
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

    def _is_an_echo(self, entry: Entry) -> bool:
        """Whether it is this wiki's own export of an entity, with nothing new in it."""
        heading, *lines = entry.get("content").split("\n")
        for entity in filter(None, map(self._canon.entity, self._wiki.index.named(name_of(entry)))):
            about = (fact for _, fact in self._canon.about(entity.id))
            known = lines_of(entity, [*entity.facts, *about])
            known |= {one_line(scene.summary or "") for scene in entity.scenes}
            news = (s for s in map(unlabelled, lines) if not s.startswith("Also called "))
            if heading.startswith(f"{entity.name} ({entity.category[:-1]}") and {*news} <= known | {
                ""
            }:
                return True
        return False

    def _less_ours(self, entry: Entry, key: str) -> Entry:
        """A book that went out and came back has our own facts in its text, which are not its."""
        ours = self._canon.entity(self._old_ids.get(key, ""))
        facts = [*ours.facts, *(fact for _, fact in self._canon.about(ours.id))] if ours else []
        own = (fact for fact in facts if fact.created_by_ingest != self._source_id)
        known = lines_of(ours, own) if ours else set()
        kept = (line for line in entry.get("content").split("\n") if unlabelled(line) not in known)
        return replace(entry, settings=entry.settings | {"content": "\n".join(kept).strip()})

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
        name = ours.name if is_named_for(ours.name, old) else name_of(old)
        return as_entity(
            self._less_ours(old, old.key), self._source_id, ours.id, name, self._old_ids
        ), ours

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
        for found, into in (
            (revision.taken, self.outcome.changed),
            (revision.kept, self.outcome.kept),
        ):
            into.update({theirs.name: list(dict.fromkeys(found))} if found else {})

    def _remove(self, old: Entry) -> None:
        base, ours = self._base(old)
        target = self._wiki.index.spellings().target
        ties = (
            h for h in self._wiki.index.referring(ours.id) if h.fact.source_id != self._source_id
        )
        is_wanted = any(ours.id in map(target, held.fact.references) for held in ties)
        others = (e for e in self._wiki.index.with_scenes() if e.id not in self._old_ids.values())
        is_wanted |= any(ours.id in map(target, s.references) for e in others for s in e.scenes)
        entity = EntityDraft(self.draft, ours.id)
        if is_wanted or not is_untouched(entity, base):
            entity.set("origin", None)
            self.outcome.kept[ours.name] = ["it has left the book, but you edited or linked it"]
        else:
            self.draft.delete(entity.path)
            self.draft.delete(prose_path(ours.id))
            self.outcome.removed.append(ours.name)


def _differing(old: Entry, new: Entry) -> list[str]:
    was, now = old.row or {}, new.row or {}
    fields = (key for key in {**was, **now} if key not in ("id", "uid"))
    return [key for key in fields if was.get(key) != now.get(key)]


def _own_numbers(arrival: Arrival) -> set[int]:
    """Only a Serene Pub book has a cast of its own. Another's tokens mean this wiki's."""
    return set(numbers_in(ascii(arrival.value))) if arrival.book.format == "serene-pub" else set()


def _free_id(wiki: Wiki, arrival: Arrival) -> str:
    source_id = stem = f"{'notes' if arrival.is_vault else 'book'}-{arrival.digest}"
    number = 1
    while wiki.folder.exists(SourcePaths(source_id).folder):
        source_id = f"{stem}-{(number := number + 1)}"
    return source_id
