"""The user of a script or a test: nobody is asked, and messages go to the log."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from auto_lorebook.app.user import Advance, Tone

_log = logging.getLogger("auto_lorebook")


@dataclass
class Unattended:
    """To script the answers, subclass it and say that it is present."""

    yes: bool = False
    is_present: bool = False

    def say(self, message: str, tone: Tone = "plain") -> None:
        _log.info("%s", message)

    def warn(self, message: object) -> None:
        _log.warning("%s", message)

    def fail(self, error: Exception) -> None:
        _log.error("%s", error)

    def show(self, result: str) -> None:
        self.say(result)

    def show_diff(self, lines: Iterable[str], *, is_result: bool) -> None:
        for line in lines:
            self.say(line)

    def progress(self, label: str) -> AbstractContextManager[Advance]:
        return nullcontext(lambda done, total: None)

    def ask(
        self,
        question: str,
        default: str | None = None,
        *,
        check: Callable[[str], object] = str,
        choices: Sequence[str] = (),
        hidden: bool = False,
    ) -> str | None:
        return default

    def agrees(self, question: str, *, default: bool = False) -> bool:
        return default

    def choose(self, options: Sequence[str]) -> str:
        return options[-1]

    def pass_gate(self, gate: object, redo: object, overview: bool) -> None:
        """Leaves every segment undecided."""

    def review(self, work: object, session: object) -> None:
        """Leaves every proposal undecided."""

    def carry(self, prompt: object, reply: object, *, is_copied: bool = True) -> str | None:
        return None
