"""Opens a wiki through the view that an audience and a point in the story choose."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from auto_lorebook.app.user import User
from auto_lorebook.app.workspace import WhichWiki, open_wiki
from auto_lorebook.config.registry import Registry
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.errors import FileError, LoreError, NotFoundError
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.wiki.view.canon import Canon, make_view

_UNUSABLE = "The wiki cannot be read just now. Its owner can see why with `auto-lorebook check`."


def _is_restricted(audience: str | None) -> bool:
    return audience is not None and audience.lower() != "gm"


@contextmanager
def open_view(
    which: WhichWiki, user: User, audience: str | None, until: str | None, *, quotes: bool = True
) -> Iterator[Canon]:
    """From the words that a person typed."""
    with open_wiki(which, user, is_restricted=_is_restricted(audience)) as work:
        view = make_view(work.wiki, audience, until)
        if view.until and until is None:
            chapter = f"As of the current chapter, {view.until}. --until all shows the rest."
            user.say(chapter, "aside")
        yield Canon(work.wiki, view, quotes=quotes)


@contextmanager
def open_views(
    nickname: str | None, also: Sequence[str], user: User, audience: str | None, until: str | None
) -> Iterator[dict[str, Canon]]:
    """Several wikis, by nickname. `until` is for the first; the others keep their own chapter."""
    with ExitStack() as stack:
        first = stack.enter_context(open_view(nickname, user, audience, until))
        canons = {Registry(Home()).resolve(nickname).nickname: first}
        for other in (name for name in also if name not in canons):
            opening = open_wiki(other, user, is_restricted=_is_restricted(audience), quiet=True)
            wiki = stack.enter_context(opening).wiki
            try:
                view = make_view(wiki, audience)
            except NotFoundError:  # a character whom it lacks knows only what its players do
                view = make_view(wiki, audience and PLAYERS)
            canons[other] = Canon(wiki, view)
        yield canons


@contextmanager
def reopen_view(root: Path, user: User, audience: str | None, until: str | None) -> Iterator[Canon]:
    """A view that was chosen earlier, as the wiki stands now and opened for this thread.

    For whatever stays open between calls. In a restricted view, a fault names no file or source.
    """
    is_restricted = _is_restricted(audience)
    try:
        with open_wiki(root, user, is_restricted=is_restricted, quiet=True) as work:
            try:
                view = make_view(work.wiki, audience, until)
            except LoreError:
                if not is_restricted:
                    raise
                raise LoreError(_UNUSABLE) from None
            yield Canon(work.wiki, view)
    except FileError:
        if not is_restricted:
            raise
        raise LoreError(_UNUSABLE) from None
