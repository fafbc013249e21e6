"""Whoever the work is done for: a person at a keyboard, a script or a test."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NoReturn, Protocol

from auto_lorebook.lore.errors import LoreError, StoppedError

if TYPE_CHECKING:
    from auto_lorebook.app.workspace import Workspace
    from auto_lorebook.pipeline.gate import Gate
    from auto_lorebook.pipeline.read_stage import Request
    from auto_lorebook.review.session import Session

# A message is plain text. One that is "done" opens with a word for what was achieved.
Tone = Literal["plain", "done", "aside"]
Advance = Callable[[int, int], None]  # takes how much is done, and of how much


class User(Protocol):
    @property
    def yes(self) -> bool:
        """Whether they have agreed beforehand to all that is not flagged, as `--yes` does."""

    @property
    def is_present(self) -> bool:
        """Whether they can answer. If not, nothing from `ask` downward is called."""

    def say(self, message: str, tone: Tone = "plain") -> None: ...

    def warn(self, message: object) -> None: ...

    def fail(self, error: Exception) -> None:
        """Reports a part that failed, while the rest of the work goes on."""

    def show(self, result: str) -> None:
        """What was asked for, such as an estimate, rather than a message about it."""

    def show_diff(self, lines: Iterable[str], *, is_result: bool) -> None: ...

    def progress(self, label: str) -> AbstractContextManager[Advance]: ...

    def ask(
        self,
        question: str,
        default: str | None = None,
        *,
        check: Callable[[str], object] = str,
        choices: Sequence[str] = (),
        hidden: bool = False,
    ) -> str | None:
        """`check` raises a `LoreError` on an answer that will not do. `choices` are only hints."""

    def agrees(self, question: str, *, default: bool = False) -> bool: ...

    def choose(self, options: Sequence[str]) -> str:
        """The last option is always to stop."""

    def carry(self, prompt: Path, reply: Path, *, is_copied: bool = True) -> str | None:
        """Takes a prompt to a chat. Gives the reply, "" if they saved it there, or None to stop."""

    def pass_gate(self, gate: "Gate", redo: "Callable[[Request], None]", overview: bool) -> None:
        """Decides as many of a reading's segments as they like, from an `overview` or in turn."""

    def review(self, work: "Workspace", session: "Session") -> None:
        """Decides as many of the proposals as they like."""


def confirm(user: User, question: str) -> None:
    """Returns only if the user says to go on."""
    if user.yes:
        return
    if not user.is_present:
        raise LoreError(f"{question} There is no terminal to ask on. Add --yes to go ahead.")
    if not user.agrees(question):
        stop_unchanged(user)


def stop_unchanged(user: User) -> NoReturn:
    user.say("Nothing was changed.")
    raise StoppedError
