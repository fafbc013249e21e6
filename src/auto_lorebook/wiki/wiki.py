"""An open wiki. Its index is current when it opens, and after each of its own changes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from auto_lorebook.index.database import EDITION
from auto_lorebook.index.index import Index
from auto_lorebook.index.scan import Progress
from auto_lorebook.index.staleness import CONTENTS
from auto_lorebook.lore import privacy
from auto_lorebook.lore.change import Change
from auto_lorebook.lore.entity import CATEGORIES, Entity, entity_path
from auto_lorebook.lore.errors import LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.names import slugify
from auto_lorebook.lore.source import WikiContext
from auto_lorebook.store import layout
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.journal import Journal
from auto_lorebook.store.skeleton import skeleton
from auto_lorebook.wiki.sources import Sources

if TYPE_CHECKING:
    from auto_lorebook.wiki.pending import Pending


def _private_words(folder: Folder) -> list[str]:
    """A damaged file stops the work only if it has some, which would otherwise be ignored."""
    if b"private_words" not in (folder.read(layout.CONTEXT) or b""):
        return []
    return folder.record(WikiContext, layout.CONTEXT).private_words


class Wiki:
    def __init__(
        self,
        root: Path,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        progress: Progress | None = None,
    ) -> None:
        # For the game master: what a write did beyond what was asked, or what recovery found.
        self.notices: list[str] = []
        self.folder = Folder(root)
        self.root = self.folder.root
        self.journal = Journal(self.folder, self.notices)
        self.journal.recover()
        privacy.add_words(self, cache(partial(_private_words, self.folder)))
        self.index = Index(self.folder, progress)
        self.sources = Sources(self.folder)
        self.last_change: str | None = None  # the id of this object's latest undoable change
        self.originals: dict[str, bytes | None] = {}  # each file that it changed, as it first was
        self._batch: tuple[str, list[str]] | None = None
        self._clock = clock
        self._checked: tuple[Change | None, str | None] = None, None

    @cached_property
    def pending(self) -> "Pending":
        from auto_lorebook.wiki.pending import Pending

        return Pending(self.folder)

    @staticmethod
    def is_one(folder: Path) -> bool:
        return any((folder / name).exists() for name in (layout.CONTEXT, *CATEGORIES))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        privacy.forget_words(self)
        self.index.close()

    def now(self) -> str:
        return self._clock().strftime("%Y-%m-%dT%H:%M:%SZ")

    def context(self) -> WikiContext:
        return self.folder.record(WikiContext, layout.CONTEXT)

    def candidates(self, name: str) -> list[str]:
        """The ids that an id, name, alias or slug may stand for, in any letter case."""
        category, _, slug = name.strip().removesuffix(".yaml").rpartition("/")
        if category.lower() in CATEGORIES:
            ids = (f"{category.lower()}/{spelling}" for spelling in (slug, slug.lower()))
            return [entity_id for entity_id in ids if self.index.name_of(entity_id)][:1]
        by_slug = (f"{category}/{name.lower()}" for category in CATEGORIES)
        return self.index.named(name) or [e for e in by_slug if self.index.name_of(e)]

    def linked(self, reference: str) -> list[str]:
        """The ids that a link in notes may mean. Its folder may be out of date."""
        return self.candidates(reference) or self.candidates(reference.rpartition("/")[2])

    def find(self, name: str) -> Entity:
        ids = self.candidates(name)
        if len(ids) > 1:
            raise LoreError(f'"{name}" could be {" or ".join(ids)}. Give one of those ids.')
        if ids and (entity := self.index.entity(ids[0])):
            return entity
        self.refuse_if_broken(name)
        hint = did_you_mean(name, self.index.all_names()) or " See `auto-lorebook entities list`."
        raise NotFoundError(f'No entity is called "{name}".{hint}')

    def refuse_if_broken(self, name: str) -> None:
        """Raises the fault of an unreadable file that would be this entity's."""
        slugs = {slugify(name), slugify(f"the {name}")}
        for problem in self.index.problems():
            if Path(problem.path).stem in slugs or problem.path == entity_path(name):
                raise problem

    def draft(self, label: str) -> Draft:
        return Draft(self.folder, label)

    def checked(self, change: Change) -> Change:
        """`change` as it would be committed, once it reveals and hides nothing unasked."""
        if change.derived or (change is self._checked[0] and self._checked[1] == self._edition()):
            return change
        from auto_lorebook.wiki.secrecy_check import checked

        change = checked(self, change)
        self._checked = change, self._edition()
        return change

    def _edition(self) -> str | None:
        return self.index.note(EDITION)

    def commit(self, change: Change) -> None:
        """The one way in which anything is written to a wiki."""
        if change:
            with self.journal.locked():
                change = self.checked(change)
                entry_id = self.journal.commit(change)
                self.index.refresh([edit.path for edit in change.edits])
                self._mark_dependent_pages(change)
            self.notices += change.notes
            if not change.derived:
                self.last_change = entry_id
                self._gather(entry_id)
            for path, before, _ in change.edits:
                self.originals.setdefault(path, before)

    def adopt(self, change: Change) -> None:
        """For what a person has saved in their editor, so that `undo` can take it back."""
        self.last_change = self.journal.adopt(change)
        self.index.refresh()

    def _mark_dependent_pages(self, change: Change) -> None:
        """Besides the canon, pages show the setting, summaries, and each source's title."""
        for path, _, _ in change.edits:
            if path == layout.CONTEXT:
                self.index.mark_stale([CONTENTS])
            elif path.startswith(f"{layout.PROSE}/"):
                self.index.mark_stale([path.removeprefix(f"{layout.PROSE}/").removesuffix(".yaml")])
            elif path.startswith(f"{layout.SOURCES}/") and path.endswith("/info.yaml"):
                self.index.mark_citing_stale(path.split("/")[1])

    @contextmanager
    def changing(self, label: str) -> Iterator[Draft]:
        """Drafts a change under the lock, and commits it if the block ends without an error."""
        with self.journal.locked():
            draft = self.draft(label)
            yield draft
            self.commit(draft.change())

    @contextmanager
    def as_one_change(self, label: str) -> Iterator[None]:
        """Each change within is saved as it is made, but `undo` takes them all back at once."""
        with self.journal.locked():
            self._batch = label, []
            try:
                yield
            finally:
                entry_ids, self._batch = self._batch[1], None
                if entry_ids:
                    self.journal.squash(entry_ids, label)

    def _gather(self, entry_id: str) -> None:
        if self._batch:
            label, entry_ids = self._batch
            entry_ids.append(entry_id)
            if len(entry_ids) == 20:  # or a long batch would push itself out of the history
                self.journal.squash(entry_ids, label)
                del entry_ids[:-1]

    def undo(self, entry_id: str) -> Change:
        with self.journal.locked():
            change = self.journal.reversal(entry_id)
            self.commit(change)
        return change


def start_wiki(root: Path) -> None:
    """Gives a folder whatever it lacks to be a wiki."""
    root.mkdir(parents=True, exist_ok=True)
    folder = Folder(root)
    if change := skeleton(folder):
        Journal(folder).commit(change)
