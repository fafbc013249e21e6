"""Finds what is wrong in a wiki's files, each with its file and line."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property

from auto_lorebook.files.yaml_doubts import doubts, may_have_doubts
from auto_lorebook.files.yaml_read import decode, load, tree_of
from auto_lorebook.files.yaml_tree import Node
from auto_lorebook.index.scan import Progress
from auto_lorebook.lore.corrections import CorrectionsFile
from auto_lorebook.lore.entity import MAX_SUMMARY, Citation, Entity, entity_path
from auto_lorebook.lore.errors import FileError, LooseEndError, LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import STORY, Decisions
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import BOOK, WikiContext
from auto_lorebook.lore.stray_marks import stray_marks
from auto_lorebook.lore.transcript import turns_at
from auto_lorebook.lore.wording import counted
from auto_lorebook.store import layout
from auto_lorebook.wiki.quotes import Quotes, unlabelled
from auto_lorebook.wiki.wiki import Wiki

Where = tuple[str | int, ...]

_MARKER = re.compile(rb"^(?:<{7}|>{7})(?: |\r?$)", re.MULTILINE)


class _File:
    """Read once, and parsed only if a line is wanted."""

    def __init__(self, wiki: Wiki, path: str) -> None:
        self.path = path
        self.text = decode(wiki.folder.read(path) or b"", path)[0]

    @cached_property
    def tree(self) -> Node | None:
        return tree_of(self.text)

    def misread(self) -> Iterator[FileError]:
        if may_have_doubts(self.text) and self.tree:
            for line, problem in doubts(self.text, self.tree):
                yield FileError(self.path, problem, line)


class Checker:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._spellings = wiki.index.spellings()
        self._faulty: dict[str, _File] = {}  # quotes are checked by source, not by entity
        self._in_hand: _File | None = None
        self._exists = cache(self._look_for)
        self._unreadable = {problem.path for problem in wiki.index.problems()}
        self._names: dict[str, tuple[str, bool]] = {}  # key: the first entity with it; as an alias?
        self._rejections: dict[str | None, Collection[str]] = {}
        self._fact_ids: dict[str, str] = {}
        self._scene_ids: dict[str, tuple[str, int]] = {}
        self._calendar = None
        with suppress(FileError):  # reported with the other files
            self._calendar = wiki.context().calendar
        self._proposed = {i for s in wiki.pending.source_ids() for i in wiki.pending.ids(s)}
        self._superseded: list[tuple[str, Where, str]] = []
        self._cited: dict[str, list[tuple[str, Where, Citation]]] = defaultdict(list)

    def faults(self, progress: Progress | None = None) -> list[FileError]:
        found = [*self._wiki.index.problems(), *self._other_files()]
        ids = sorted(listed.id for listed in self._wiki.index.listing())
        for entity_id in progress(ids, "Checking") if progress else ids:
            if entity := self._wiki.index.entity(entity_id):
                found += [*self._head(entity), *self._clashes(entity), *self._facts(entity)]
                found += [*self._story(entity), *self._file(entity.id).misread()]
        if noted := self._wiki.index.with_notes():
            from auto_lorebook.curation.check_notes import notes_faults

            found += notes_faults(self._wiki, noted)
        for entity_id, where, old in self._superseded:
            if old not in self._fact_ids and not self._unreadable:
                found.append(self._at(entity_id, where, f"there is no fact {old}. Remove it here."))
        for source_id, citations in self._cited.items():
            found += self._quotes(source_id, citations)
        return found

    def _file(self, entity_id: str) -> _File:
        path = entity_path(entity_id)
        if self._in_hand is None or self._in_hand.path != path:
            self._in_hand = self._faulty.get(path) or _File(self._wiki, path)
        return self._in_hand

    def _at(self, entity_id: str, where: Where, problem: str) -> FileError:
        file = self._file(entity_id)
        self._faulty[file.path] = file
        return FileError(file.path, problem, file.tree.line_of(where) if file.tree else 1)

    def _other_files(self) -> Iterator[FileError]:
        wiki = self._wiki
        records: dict[str, type[Record]] = {
            layout.CONTEXT: WikiContext,
            layout.CORRECTIONS: CorrectionsFile,
            **dict.fromkeys(wiki.folder.tree(layout.DECISIONS), Decisions),
        }
        for path, model in records.items():
            yield from _caught(wiki.folder.record, model, path)
        sources, unreadable = wiki.sources.all()
        yield from unreadable
        for info in (info for info in sources if info.source_type == BOOK and info.book_rules == 1):
            if b'"serenepub"' in (wiki.folder.read(wiki.sources.path(info)) or b""):
                yield LooseEndError(
                    layout.SourcePaths(info.source_id).info,
                    "this Serene Pub book came in with its characters' private lore public. "
                    "Import the same file with --update to hide that.",
                )
        infos = (layout.SourcePaths(source_id).info for source_id in wiki.sources.ids())
        for path in (layout.CONTEXT, layout.CORRECTIONS, *infos):
            with suppress(FileError):  # reported above
                yield from _File(wiki, path).misread()
        for source_id in (*wiki.pending.source_ids(), STORY):
            yield from wiki.pending.proposals(source_id)[1]
        for source_id in wiki.sources.ids():
            path = layout.SourcePaths(source_id).reading
            reading = wiki.folder.read(path) or b""
            if marker := _MARKER.search(reading):
                problem = "a git conflict is unresolved. Keep the lines you want."
                yield FileError(path, problem, reading.count(b"\n", 0, marker.start()) + 1)

    def _head(self, entity: Entity) -> Iterator[FileError]:
        stored = load(self._file(entity.id).text, entity.id)
        for key, value in (("category", entity.category), ("slug", entity.slug)):
            if stored.get(key) and str(stored[key]).lower() not in (value.lower(), value[:-1]):
                problem = f'the file\'s place makes its {key} "{value}". Put that here, or move it.'
                yield self._at(entity.id, (key,), problem)
        for mark in stray_marks(stored):
            yield self._at(entity.id, mark.at, mark.problem)
        if entity.image:
            from auto_lorebook.curation.check_notes import portrait_fault

            if fault := portrait_fault(self._wiki, entity.id, entity.image):
                yield self._at(entity.id, ("image",), fault)
        if len(entity.summary or "") > MAX_SUMMARY:
            problem = f"the summary is over {MAX_SUMMARY} characters. Put the rest in facts."
            yield self._at(entity.id, ("summary",), problem)

    def _clashes(self, entity: Entity) -> Iterator[FileError]:
        """A town and its guild may share a name, but an alias has to point one way."""
        spellings = [(name_key(name), name, at > 0) for at, name in enumerate(entity.names)]
        if entity.binding is not None:
            spellings.append((f"\0{entity.binding}", "binding", True))
        for key, name, is_alias in spellings:
            other, was_alias = self._names.setdefault(key, (entity.id, is_alias))
            same_kind = other.startswith(f"{entity.category}/")
            if other != entity.id and (is_alias or was_alias or same_kind):
                text = self._file(entity.id).text
                start = max(text.find("\naliases:"), 0) if is_alias and key[0] != "\0" else 0
                line = text.count("\n", 0, max(text.find(name, start), start + 1)) + 1
                what = f"binding {entity.binding}" if key[0] == "\0" else f'the name "{name}"'
                problem = f"{other} has {what} too. Remove it from one, or merge them."
                yield FileError(entity_path(entity.id), problem, line)

    def _facts(self, entity: Entity) -> Iterator[FileError]:
        for at, fact in enumerate(entity.facts):
            if fact.id in self._fact_ids:
                problem = (
                    f"{self._fact_ids[fact.id]} has a fact {fact.id} too. Delete or change one."
                )
                yield self._at(entity.id, ("facts", at, "id"), problem)
            self._fact_ids.setdefault(fact.id, entity.id)
            if fact.id in self._rejected(fact.created_by_ingest):
                record = layout.SourcePaths(fact.created_by_ingest or "").decisions
                problem = f"this was rejected or retracted. Delete it, or its entry in {record}."
                yield self._at(entity.id, ("facts", at), problem)
            for reference in dict.fromkeys(fact.references):
                if not self._exists(reference):
                    key = next(
                        (k for k in ("about", "known_to") if reference in getattr(fact, k)),
                        "sets" if reference in fact.sets.values() else "relation",
                    )
                    problem = f'there is no entity "{reference}". Correct it, or remove it here.'
                    yield self._at(entity.id, ("facts", at, key), problem)
            self._superseded += [
                (entity.id, ("facts", at, "supersedes"), i) for i in fact.supersedes
            ]
            # A fact may be approved before the one that it ends.
            ended = (old for old in fact.ends if old not in self._proposed)
            self._superseded += [(entity.id, ("facts", at, "ends"), old) for old in ended]
            own = len(fact.citations) - len(fact.also_cited)
            for number, citation in enumerate(fact.citations, -own):
                where: Where = ("facts", at) if number < 0 else ("facts", at, "also_cited", number)
                if citation.source_id:
                    self._cited[citation.source_id].append((entity.id, where, citation))

    def _story(self, entity: Entity) -> Iterator[FileError]:
        if entity.date and self._calendar and (fault := self._calendar.fault(entity.date)):
            yield self._at(entity.id, ("date",), fault)
        for at, scene in enumerate(entity.scenes):
            if self._scene_ids.setdefault(scene.id, (entity.id, at)) != (entity.id, at):
                problem = f"another scene has the id {scene.id}. Delete or change one."
                yield self._at(entity.id, ("scenes", at), problem)
            for reference in (ref for ref in scene.references if not self._exists(ref)):
                problem = f'there is no entity "{reference}". Correct it, or remove it here.'
                yield self._at(entity.id, ("scenes", at), problem)
            if scene.source_id and not self._wiki.sources.has(scene.source_id):
                problem = (
                    f'there is no source "{scene.source_id}". Restore it, or delete the scene.'
                )
                yield self._at(entity.id, ("scenes", at, "source_id"), problem)

    def _rejected(self, source_id: str | None) -> Collection[str]:
        """One branch may have kept a fact that another threw out."""
        if source_id not in self._rejections:
            self._rejections[source_id] = ()
            with suppress(FileError):  # reported with the other files
                if source_id and layout.is_folder_name(source_id):
                    self._rejections[source_id] = self._wiki.pending.decisions(source_id).rejected
        return self._rejections[source_id]

    def _look_for(self, reference: str) -> bool:
        target = self._spellings.target(reference) or ""
        return bool(self._wiki.index.name_of(target)) or entity_path(target) in self._unreadable

    def _quotes(
        self, source_id: str, citations: Sequence[tuple[str, Where, Citation]]
    ) -> Iterator[FileError]:
        try:
            info = self._wiki.sources.info(source_id)
            if info.is_imported and not self._wiki.folder.exists(self._wiki.sources.path(info)):
                self._wiki.sources.content(info)
            turns = self._wiki.sources.turns(info)
            # Earlier wikis store some quotes with corrections applied.
            heard, mended = Quotes(turns), Quotes(turns, self._wiki.sources.corrections(info))
        except LoreError as error:
            entity_id, where, _ = citations[0]
            problem = f"{counted(len(citations), 'quote')} cannot be checked. {error}"
            yield self._at(entity_id, (*where, "source_id"), problem)
            return
        onward = range(0)  # facts mostly follow their source's order, which spares a search
        for entity_id, where, citation in citations:
            stored = citation.raw_transcript_span or ""
            span = unlabelled(stored)
            found = heard.exact(span, onward) or mended.exact(span, onward)
            if found := found or heard.exact(stored, onward):
                onward = range(found.turns.start, len(turns))
            if found or not span:
                continue
            near = heard.find(span, turns_at(turns, citation.locator))
            if not near or near.match != "exact":
                remedy = f'The source says "{near.text}".' if near else "Restore it, or remove it."
                problem = f"this quote is not in {source_id}. {remedy}"
                yield self._at(entity_id, (*where, "raw_transcript_span"), problem)


def _caught(
    read: Callable[[type[Record], str], object], model: type[Record], path: str
) -> list[FileError]:
    try:
        read(model, path)
    except FileError as error:
        return [error]
    return []
