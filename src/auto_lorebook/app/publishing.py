"""Puts the players' site on a git remote, once its owner has seen what they will learn."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from auto_lorebook.app.user import User, confirm
from auto_lorebook.config.published import keep_target, last_target
from auto_lorebook.config.settings import Home
from auto_lorebook.gitwork.site_branch import SiteBranch, address_of, pages_url, without_login
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import words
from auto_lorebook.lore.wording import counted
from auto_lorebook.pages.site.export import export_site
from auto_lorebook.pages.site.news import News, news
from auto_lorebook.pages.site.output import MANIFEST, listed_files
from auto_lorebook.wiki.view.canon import Canon

BRANCH = "gh-pages"
_FIRST_LINES = 60  # A first site that says more than this is listed by its pages.
_UNTITLED = "The site has no title. Give it one with `auto-lorebook wiki describe --title TEXT`."


@dataclass(frozen=True)
class Publication:
    remote: str
    branch: str
    published: bool
    url: str | None
    news: News


def publish(
    canon: Canon, user: User, remote: str | None, branch: str | None, *, dry_run: bool, show: bool
) -> Publication:
    """`canon` is the players' view. With `show`, the news is the command's result."""
    root, last = canon.wiki.root, last_target(Home(), canon.wiki.root)
    if remote is None and last is None:
        raise LoreError(
            "Name a git repository for the site, the first time: "
            "auto-lorebook publish https://github.com/YOU/CAMPAIGN-site.git"
        )
    address = last[0] if last and remote is None else address_of(remote or "", root)
    branch = branch or (last[1] if last and last[0] == address else BRANCH)
    shown = without_login(address)
    with TemporaryDirectory() as scratch:
        target = SiteBranch(address, branch, Path(scratch))
        old, new = Path(scratch, "old"), Path(scratch, "new")
        if (was_there := target.check_out(old)) and not (old / MANIFEST).is_file():
            raise LoreError(
                f"The branch {branch} of {shown} holds something other than this program's site, "
                "which publishing would destroy. Give --branch a new name."
            )
        if export_site(canon, new).faulty:
            user.warn("Some pictures or notes cannot be shown. `auto-lorebook check` says which.")
        _keep_others_files(old, new)
        changes, commit = news(old, new), target.commit(new)
        if commit is None:
            user.say(f"The site at {shown} is up to date.")
        else:
            lines = list(_told(changes))
            if not (was_there or dry_run) and len(lines) > _FIRST_LINES:
                lines = _listed(changes)
            (user.show if show else user.say)("\n".join(lines))
        # After the news, which may fill many screens.
        if target.holds_a_wiki(root):
            user.warn(
                f"{shown} also holds a wiki, with its secrets. Whoever can read that repository "
                "can read them, and free GitHub Pages needs it to be public. Give the site a "
                "repository of its own."
            )
        if not canon.setting.name:
            user.say(_UNTITLED, "aside")
        if commit and not dry_run:
            confirm(user, f"Publish this to the branch {branch} of {shown}?")
            target.push(commit)
            user.say(f"Published to the branch {branch} of {shown}.", "done")
            _advise(user, address, branch, changes, is_first=not was_there)
    if not dry_run:
        keep_target(Home(), root, shown, branch)
    return Publication(shown, branch, bool(commit) and not dry_run, pages_url(address), changes)


def _keep_others_files(old: Path, new: Path) -> None:
    """Such as the CNAME that GitHub adds for a domain."""
    ours = {MANIFEST, *listed_files(old)}
    for path in (path for path in old.rglob("*") if path.is_file()):
        name = path.relative_to(old).as_posix()
        if name not in ours and not (new / name).exists():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, new / name)
    (new / ".nojekyll").touch()  # or GitHub Pages would take the pages for Jekyll's templates


def _told(changes: News) -> Iterator[str]:
    yield "Players will newly see:" if changes.pages else "Players will see no new lore."
    for page in changes.pages:
        yield f"\n{page.title}{' (a new page)' if page.is_new else ''}"
        yield from (f"  {line}" for line in _without_echoes(page.lines))
        if page.pictures:
            yield f"  {counted(page.pictures, 'picture')}"
    if changes.pages[1:]:
        new = sum(page.is_new for page in changes.pages)
        yield f"\nThat is news on {counted(len(changes.pages), 'page')}, {new:,} of them new."
    if changes.gone:
        yield f"\nThese pages are taken down: {', '.join(changes.gone)}."
    if changes.lines_gone:
        yield f"\nNo longer shown, or reworded: {counted(changes.lines_gone, 'line')}."


def _listed(changes: News) -> list[str]:
    """Every title is given, since a name may itself be a secret."""
    return [
        f"Players will see a new site of {counted(len(changes.pages), 'page')}:\n",
        f"{', '.join(sorted(page.title for page in changes.pages))}.\n",
        "To read all that they say, give the same command with --dry-run.",
    ]


def _without_echoes(lines: list[str]) -> list[str]:
    """Less each quote that only says again, word for word, what a fact does."""
    told = {tuple(words(line)) for line in lines if line[:1] != "“"}
    return [line for line in lines if line[:1] != "“" or tuple(words(line)) not in told]


def _advise(user: User, address: str, branch: str, changes: News, *, is_first: bool) -> None:
    if url := pages_url(address):
        if is_first:
            user.say(f"In that repository's Settings, under Pages, choose the branch {branch}.")
        user.say(f"In a minute or two, the site is at {url}")
    if changes.lines_gone:
        user.say("The branch keeps no history, but a player may have saved a copy.", "aside")
