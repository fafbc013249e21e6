"""A view that stays open between turns, and is read afresh once any of the wiki's files changes.

A restricted view pays to judge each fact that it reads, and remembers its answers. Files are looked
at on every turn rather than watched, since a watcher may be late to tell of a new secret.
"""

import time
from contextlib import ExitStack, suppress
from pathlib import Path
from stat import S_ISDIR

from auto_lorebook.app.user import User
from auto_lorebook.app.views import reopen_view
from auto_lorebook.index.scan import SETTLE_NS, entries
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.store.layout import DECISIONS, NOTES, PROSE, SOURCES, is_entity_file, notes_owner
from auto_lorebook.wiki.view.canon import Canon

_DEEPEST = 4  # folders. A link may lead in a circle.


class LiveView:
    """For one thread, as its index is."""

    def __init__(self, root: Path, user: User, audience: str | None, until: str | None) -> None:
        self._root, self._user, self._view = root, user, (audience, until)
        self._open = ExitStack()
        self._canon: Canon | None = None
        self._stamps: _Stamps | None = None

    def now(self) -> Canon:
        canon, before, self._canon = self._canon, self._stamps, None  # in case of a fault below
        if canon:
            canon.wiki.journal.recover()
        self._stamps = _Stamps(self._root)
        if canon and before and (changed := before.changed_by(self._stamps)):
            canon = _after_edits(canon, changed)
        if canon is None:
            self._open.close()
            canon = self._open.enter_context(reopen_view(self._root, self._user, *self._view))
        self._canon = canon
        return canon

    @property
    def last(self) -> Canon | None:
        """It may be out of date, so show nothing from it unless `now` gives it too."""
        return self._canon

    def close(self) -> None:
        self._canon = None
        self._open.close()


def _after_edits(canon: Canon, paths: list[str]) -> Canon | None:
    """Spares a second look at every file, if only entities and their notes have changed."""
    if not all(is_entity_file(path) or notes_owner(path) for path in paths):
        return None
    canon.wiki.index.refresh(paths)
    return Canon(canon.wiki, canon.view)


class _Stamps:
    """The times and size of each file that a view may read."""

    def __init__(self, root: Path) -> None:
        self._root, self._taken = root, time.time_ns()
        self._folders: dict[str, dict[str, tuple[int, int, int]]] = {}
        self._add("", 0)
        for name in (*CATEGORIES, SOURCES, DECISIONS, PROSE):
            self._add(f"{name}/", _DEEPEST, has_pages=name in CATEGORIES)

    def _add(self, folder: str, depth: int, *, has_pages: bool = False) -> None:
        files = self._folders[folder] = {}
        with suppress(OSError), entries(self._root / folder) as found:
            for entry in found:
                name = entry.name
                if has_pages and name[-3:] == ".md" and not name.endswith(NOTES):
                    continue
                try:
                    stat = entry.stat()
                except OSError:  # a broken link, or a file that has just gone
                    files[name] = 0, 0, 0
                    continue
                if not S_ISDIR(stat.st_mode):
                    files[name] = stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size
                elif depth:
                    self._add(f"{folder}{name}/", depth - 1)
                else:
                    files[name] = 0, 0, 0

    def changed_by(self, later: "_Stamps") -> list[str]:
        """A file that was very new counts too, as it may have changed again within one stamp."""
        first, last = self._taken - SETTLE_NS, later._taken + SETTLE_NS
        paths = []
        for folder in self._folders.keys() | later._folders.keys():
            old, new = self._folders.get(folder, {}), later._folders.get(folder, {})
            names = {name for name, stamp in old.items() if first < stamp[0] < last}
            if old != new:
                names.update(name for name, _ in old.items() ^ new.items())
            paths += [folder + name for name in names]
        return paths
