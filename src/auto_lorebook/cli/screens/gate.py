"""The segment gate by keyboard: a look over the reading before any fact is proposed."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from auto_lorebook.cli.screens.gate_overview import Overview
from auto_lorebook.cli.screens.page import Page, styled
from auto_lorebook.cli.screens.screen import Key, Screen
from auto_lorebook.cli.terminal.editor import open_in_editor
from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.markdown import unescape
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.gate import Gate
from auto_lorebook.pipeline.read_stage import Request
from auto_lorebook.pipeline.reading_file import Part


class GateScreen(Screen):
    def __init__(self, gate: Gate, redo: Callable[[Request], None], overview: bool) -> None:
        super().__init__()
        self._gate, self._read_again = gate, redo
        self._parts = gate.parts()
        self._opened: str | None = None  # the id of a segment that was picked in the overview
        self._overview = Overview(gate.info.title, lambda: self._parts, self._overview_keys)
        self.cover = self._overview if overview else None
        self.message = ("You still review every fact next.", "dim")

    @property
    def _part(self) -> Part:
        """Segments with nothing in them come last."""
        waiting = [part for part in self._parts if part.is_open] or self._parts[-1:]
        return min(waiting, key=lambda part: (part.id != self._opened, not part.bullets))

    def draw(self, page: Page, height: int) -> None:
        part = self._part
        place = f"segment {self._parts.index(part) + 1} of {len(self._parts)}"
        page.add_title(styled((part.front.title, "bold cyan")), place)
        facts = [self._gate.info.title, part.locator, counted(len(part.bullets), "claim")]
        page.add_cut((" · ".join(filter(None, facts)), "dim"))
        page.add()
        if summary := part.scene_notes.get("Summary"):
            page.add((summary, "italic"))
        for line in part.body.splitlines():
            if line.startswith("> "):
                page.add((unescape(line[2:]), "yellow"), indent=("! ", "bold yellow"))
        for bullet in part.bullets:
            tags = f" ({', '.join(bullet.tags)})" if bullet.tags else ""
            subject = (bullet.subject, "bold"), (tags, "magenta"), ": " if bullet.subject else ""
            page.add(*subject, bullet.text, indent=("• ", "dim"))
        if not part.bullets:
            page.add(("Nothing lasting was found here.", "dim"))
        if not any(other.bullets for other in self._parts if other.is_open):
            page.add(("No segment with claims is left. A accepts the rest.", "dim"))

    def keys(self) -> Sequence[Key]:
        return [
            Key("a", "accept", "Accept this segment.", lambda: self._decide("accepted")),
            Key("A", "accept all", "Accept every undecided segment.", self._accept_all),
            Key(
                "e",
                "edit",
                "Edit its claims in $EDITOR: reword, delete or add bullets.",
                self._edit,
            ),
            Key(
                "s",
                "skip",
                "Skip it: nothing is proposed from it.",
                lambda: self._decide("skipped"),
            ),
            Key("r", "redo", "Have it read again, with a hint if you like.", self._redo),
            Key("o", "overview", "See all the segments at once.", self._show_overview),
            *self._last_keys(),
        ]

    def _last_keys(self) -> list[Key]:
        return [
            Key("u", "undo", "Undo the last accept or skip.", lambda: self._then(self._gate.undo)),
            Key("q", "quit", "Quit. What is undecided waits for next time.", self.close),
        ]

    def _overview_keys(self, part: Part) -> list[Key]:
        def undecided() -> str:
            if not part.is_open:
                raise LoreError(f"That segment is {part.state}. u undoes the last decision.")
            return part.id

        def skip() -> None:
            self._then(lambda: self._gate.decide([undecided()], "skipped"))

        def open_it() -> None:
            self._opened, self.cover = undecided(), None

        return [
            Key("Enter", "accept all", "Accept all that are not skipped.", self._accept_all),
            Key("A", "", "The same.", self._accept_all),
            Key("s", "skip", "Skip this segment: nothing is proposed from it.", skip),
            Key("o", "open", "Open it in full, to edit it or have it read again.", open_it),
            *self._last_keys(),
        ]

    def _show_overview(self) -> None:
        self.cover = self._overview

    def _then(self, act: Callable[[], None]) -> None:
        act()
        self._parts = self._gate.parts()
        if not any(part.is_open for part in self._parts):
            self.close()

    def _decide(self, state: Literal["accepted", "skipped"]) -> None:
        self._then(lambda: self._gate.decide([self._part.id], state))

    def _accept_all(self) -> None:
        self._then(self._gate.accept_all)

    def _redo(self) -> None:
        def redo(hint: str) -> str:
            request = Request(segments=[self._part.id], hint=hint.strip() or None)
            self._then(lambda: self._read_again(request))
            return "Read again."

        question = "A hint, such as a name to look for (optional)"
        self.ask(question, lambda hint: self.step_aside(lambda: redo(hint)))

    def _edit(self) -> None:
        part = self._part

        def edit() -> None:
            self._then(lambda: self._gate.rewrite(part.id, _in_editor(part.body, f"{part.id}.md")))

        self.step_aside(edit)


def _in_editor(text: str, name: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_text(text, encoding="utf-8")
        open_in_editor(path)
        return decode(path.read_bytes(), name)[0].replace("\r\n", "\n")
