"""A wiki, opened for a user. What they should know is told, and pages follow any change."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from auto_lorebook.app.command_lines import command_line
from auto_lorebook.app.user import User
from auto_lorebook.config.registry import Registry
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.wiki.wiki import Wiki

# A folder; a nickname; or None for the active wiki.
WhichWiki = Path | str | None

_WORTH_A_BAR = 500
_WORTH_WATCHING = 2000  # entities. To look at more pages than that would slow every command.


def _track(user: User, items: list[str], label: str) -> Iterator[str]:
    if len(items) < _WORTH_A_BAR:
        yield from items
        return
    with user.progress(label) as advance:
        for done, item in enumerate(items):
            advance(done, len(items))
            yield item


class Workspace(NamedTuple):
    wiki: Wiki
    user: User
    nickname: str | None = None  # if the user chose the wiki by one
    dry_run: bool = False
    is_restricted: bool = False  # the user may not be its owner

    def command(self, *words: str) -> str:
        """A command to suggest, for this same wiki."""
        return command_line(*words, wiki=self.nickname)

    def track(self, items: list[str], label: str) -> Iterator[str]:
        return _track(self.user, items, label)

    def take_notices(self) -> list[str]:
        """What a write or a recovery has to tell the owner. It may name secrets."""
        notices = [] if self.is_restricted else list(self.wiki.notices)
        self.wiki.notices.clear()
        return notices

    def tell_notices(self) -> None:
        for notice in self.take_notices():
            self.user.warn(notice)

    def refresh_pages(self, *, with_progress: bool = True) -> None:
        """What there is to say of them joins the notices."""
        from auto_lorebook.pages.render import render_stale

        done = render_stale(self.wiki, self.track) if with_progress else render_stale(self.wiki)
        self.wiki.notices.extend(done.notes)

    def catch_up(self, *, if_cheap: bool = False) -> None:
        """Moves what was typed into pages to the notes, and renders the pages of edited notes."""
        from auto_lorebook.pages.touched import Touched, mark_looked_at, touched_pages

        # Pages would lose all that a broken file gives them, as in the middle of a git merge.
        if self.dry_run or self.wiki.index.problems():
            return
        is_dear = if_cheap and self.wiki.index.counts()[0] > _WORTH_WATCHING
        touched = Touched([], None) if is_dear else touched_pages(self.wiki)
        if touched.pages or self.wiki.index.stale_with_notes():
            from auto_lorebook.pages.render import render_touched

            try:
                self.wiki.notices.extend(render_touched(self.wiki, touched.pages, self.track).notes)
            except LoreError:  # a wiki that cannot be written to just now can still be read
                return
        mark_looked_at(self.wiki, touched)


def folder_of(which: WhichWiki) -> Path:
    if not isinstance(which, Path):
        registry = Registry(Home())
        return registry.folder(registry.resolve(which))
    if not Wiki.is_one(which):
        raise LoreError(f"{which} is not a wiki: it has no .wiki-context.yaml or entity folder.")
    return which


@contextmanager
def open_wiki(
    which: WhichWiki,
    user: User,
    *,
    dry_run: bool = False,
    is_restricted: bool = False,
    quiet: bool = False,
    catch_up: bool = True,
) -> Iterator[Workspace]:
    """Unless it is `quiet`, it first catches up with the owner's edits, and warns of faults."""
    with Wiki(folder_of(which), progress=partial(_track, user)) as wiki:
        nickname = which if isinstance(which, str) else None
        work = Workspace(wiki, user, nickname, dry_run, is_restricted)
        if catch_up and not (quiet or is_restricted):
            work.catch_up(if_cheap=True)
        work.tell_notices()
        for problem in () if quiet or is_restricted else wiki.index.problems():
            user.warn(problem)
        try:
            yield work
        finally:
            try:
                if wiki.last_change and not is_restricted:  # or their notes would go untold
                    work.refresh_pages()
            finally:
                work.tell_notices()
