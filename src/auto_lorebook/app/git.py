"""A wiki under git: setting a clone up, committing what was learned, and merging a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from auto_lorebook.app.user import User
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.gitwork import repository
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.store.layout import NOTES, SourcePaths, notes_owner
from auto_lorebook.wiki.wiki import Wiki


def set_up_git(work: Workspace) -> None:
    wiki = work.wiki
    if not repository.is_repository(wiki.root):
        repository.git(wiki.root, "init")
        work.user.say(f"Started a git repository in {wiki.root}.")
    repository.install_driver(wiki.root)
    draft = wiki.draft("Set up git")
    repository.add_attributes(draft)
    wiki.commit(change := draft.change(derived=True))
    to_do = f" Commit {repository.ATTRIBUTES}." if change else ""
    work.user.say(f"git now merges this wiki by fact.{to_do}")
    work.user.say("After each merge, run `auto-lorebook render` to tidy the pages.")


@contextmanager
def one_commit(work: Workspace, wanted: bool = True) -> Iterator[None]:
    """All that the block saves is one git commit, even if it stops early."""
    if wanted:
        repository.require_repository(work.wiki.root)
    try:
        yield
    finally:
        if wanted and work.wiki.last_change:
            _commit(work)


def _commit(work: Workspace) -> None:
    from auto_lorebook.gitwork.message import what_was_learned

    wiki, user = work.wiki, work.user
    work.refresh_pages()
    message = what_was_learned(wiki)
    try:
        if repository.commit(wiki.root, {*wiki.originals, *_own_writing(wiki)}, message):
            user.say("Committed: " + message.partition("\n")[0], "done")
    except LoreError as error:
        raise LoreError(f"{error} The wiki is saved: commit it by hand.") from None
    cited = [SourcePaths(s).info for s in wiki.sources.ids() if wiki.index.is_cited(s)]
    for path in repository.untracked(wiki.root, cited):
        folder = path.rpartition("/")[0]
        user.warn(f"Facts cite {folder}, which is not in git. Commit it, or a clone lacks it.")


def _own_writing(wiki: Wiki) -> list[str]:
    """The notes and their pictures that git lacks, since the pages that it is given show them."""
    from auto_lorebook.readers.notes.links import is_picture
    from auto_lorebook.wiki.used_pictures import used_pictures

    changed = repository.changed(wiki.root)
    pictures = used_pictures(wiki).intersection(changed) if any(map(is_picture, changed)) else ()
    return [*filter(notes_owner, changed), *pictures]


def merge_file(user: User, base: Path, ours: Path, theirs: Path, path: str) -> bool:
    """Writes the result to `ours`, and returns whether it is free of conflicts."""
    from auto_lorebook.gitwork.merge import merge_yaml
    from auto_lorebook.gitwork.merge_notes import merge_by_lines, merge_notes

    if path.endswith(NOTES):
        clean, is_hidden = merge_notes(base, ours, theirs, path)
        if is_hidden:
            user.warn(
                f"{path}: the merge may have moved text out of a secret part, so it is all hidden. "
                "Look it over, and take out the mark on its first line."
            )
        return clean
    try:
        merged, clean, kept = merge_yaml(
            base.read_bytes(), ours.read_bytes(), theirs.read_bytes(), path
        )
        ours.write_bytes(merged)
        for words in kept:
            user.warn(f'{path}: the merge would have shown "{words}", so that is marked secret.')
    except FileError as error:
        user.warn(f"{error} Merging it by lines instead.")
        clean = merge_by_lines(base, ours, theirs)
    return clean
