"""A view that stays open between turns, for as long as none of the wiki's files changes.

A restricted view pays to judge each fact that it reads, and remembers its answers. Files are looked
at on every turn rather than watched, since a watcher may be late to tell of a new secret.
"""

import time
from contextlib import ExitStack, suppress
from pathlib import Path

from auto_lorebook.app.user import User
from auto_lorebook.app.views import reopen_view
from auto_lorebook.index.scan import SETTLE_NS, entries
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.store.layout import DECISIONS, NOTES, PROSE, SOURCES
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
        stamps = _Stamps(self._root)
        if self._canon is None or not (self._stamps and self._stamps.vouch_for(stamps)):
            self.close()
            self._canon = self._open.enter_context(reopen_view(self._root, self._user, *self._view))
            self._stamps = stamps
        return self._canon

    def close(self) -> None:
        self._canon = None
        self._open.close()


class _Stamps:
    """The times and size of each file that a view may read."""

    def __init__(self, root: Path) -> None:
        self._taken = time.time_ns()
        self._names: list[str] = []
        self._figures: list[int] = []
        self._add(root, 0)
        for name in (*CATEGORIES, SOURCES, DECISIONS, PROSE):
            self._add(root / name, _DEEPEST, has_pages=name in CATEGORIES)

    def _add(self, folder: Path, depth: int, *, has_pages: bool = False) -> None:
        with suppress(OSError), entries(folder) as found:
            for entry in found:
                name = entry.name
                if has_pages and name[-3:] == ".md" and not name.endswith(NOTES):
                    continue
                self._names.append(name)
                try:
                    if not entry.is_dir():
                        stat = entry.stat()
                        self._figures += stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size
                    elif depth:
                        self._add(folder / name, depth - 1)
                except OSError:  # a broken link, or a file that has just gone
                    self._figures += 0, 0, 0

    def vouch_for(self, later: "_Stamps") -> bool:
        """Whether nothing has changed. A very new file may change again within the same stamp."""
        if (self._names, self._figures) != (later._names, later._figures):
            return False
        first, last = self._taken - SETTLE_NS, later._taken + SETTLE_NS
        return not any(first < saved < last for saved in self._figures[::3])
