"""The commit's check, for notes: no line that players could not see comes out unasked."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.change import Change
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import words
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.readers.notes.joining import hidden, lines_of
from auto_lorebook.readers.notes.links import retarget
from auto_lorebook.readers.notes.text import NotesText
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import notes_owner, notes_path
from auto_lorebook.wiki.notes_draft import write_notes
from auto_lorebook.wiki.removed_secrets import RemovedSecrets
from auto_lorebook.wiki.view.notes import NotesJudge
from auto_lorebook.wiki.view.secrecy import Secrecy
from auto_lorebook.wiki.wiki import Wiki


class _Notes:
    """One file, and the lines of it that players see."""

    def __init__(self, judge: NotesJudge, holder: str, data: bytes | None) -> None:
        self.text = ""
        self.seen: set[int] = set()
        with suppress(LoreError):  # notes that cannot be read are not shown
            self.text = decode(data or b"", holder)[0]
            if self.text and judge.shows(holder):
                self.seen = set(judge.without_telling(NotesText(self.text).public, holder).lines)
        # A link that follows its entity is the same link.
        self.lines = lines_of(retarget(self.text, lambda _: "x"))

    def wordings(self, *, seen: bool) -> set[str]:
        return {line for n, line in enumerate(self.lines) if (n in self.seen) == seen}


class NotesCheck:
    def __init__(
        self, wiki: Wiki, change: Change, holders: Iterable[str], removed: RemovedSecrets
    ) -> None:
        """`holders` are those whose notes the change leaves as they are, but may uncover."""
        self._wiki = wiki
        edits = {holder: edit for edit in change.edits if (holder := notes_owner(edit.path))}
        files = {holder: wiki.folder.read(notes_path(holder)) for holder in {*holders, *edits}}
        judge = self._judge(removed)
        self._before = {holder: _Notes(judge, holder, data) for holder, data in files.items()}
        self._edited = edits.keys()
        self._gone = [self._before[holder] for holder, edit in edits.items() if edit.after is None]

    def _judge(self, removed: RemovedSecrets) -> NotesJudge:
        return NotesJudge(self._wiki, Secrecy(self._wiki.index, View(PLAYERS), removed))

    def mend(
        self, draft: Draft, new: Mapping[str, Entity | None], removed: RemovedSecrets
    ) -> list[str]:
        """Puts marks round what would come out. Returns the paths of the files that needed any."""
        mended = []
        with self._wiki.index.supposing(new):
            judge = self._judge(removed)
            for holder in sorted(self._before):
                path = notes_path(holder)
                after = _Notes(judge, holder, draft.read(path))
                if not (leaks := self._leaks(holder, after)):
                    continue
                write_notes(draft, holder, hidden(after.text, leaks))
                still = _Notes(judge, holder, draft.read(path)).wordings(seen=True)
                allowed = {after.lines[n] for n in after.seen - leaks}
                if any(map(words, still - allowed)):
                    raise LoreError(f"This would show players more of {path}. Nothing was changed.")
                mended.append(path)
        return mended

    def _leaks(self, holder: str, after: _Notes) -> set[int]:
        own = self._before[holder]
        earlier = [own, *self._gone] if holder in self._edited else [own]
        first = next((notes for notes in earlier if notes.text), own)
        were_hidden = {line for notes in earlier for line in notes.wordings(seen=False)}
        were_hidden -= {line for notes in earlier for line in notes.wordings(seen=True)}

        def was_hidden(n: int) -> bool:
            is_in_place = first.lines[n : n + 1] == [after.lines[n]]
            return n not in first.seen if is_in_place else after.lines[n] in were_hidden

        leaks = set(filter(was_hidden, after.seen))
        return leaks if any(words(after.lines[n]) for n in leaks) else set()
