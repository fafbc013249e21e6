"""The user at the command line."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from auto_lorebook.app.user import Tone
from auto_lorebook.cli.terminal import output, prompts

if TYPE_CHECKING:
    from auto_lorebook.app.workspace import Workspace
    from auto_lorebook.pipeline.gate import Gate
    from auto_lorebook.pipeline.read_stage import Request
    from auto_lorebook.review.session import Session

_COMMAND = re.compile(r"(?<=: )(auto-lorebook .*)$")


class Keyboard:
    warn = staticmethod(output.warn)
    fail = staticmethod(output.fail)
    progress = staticmethod(output.progress_bar)
    ask = staticmethod(prompts.ask)
    agrees = staticmethod(prompts.agrees)

    def __init__(self, yes: bool = False) -> None:
        self.yes = yes

    @property
    def is_present(self) -> bool:
        return prompts.has_terminal()

    def say(self, message: str, tone: Tone = "plain") -> None:
        if tone == "aside":
            output.say((message, "dim"))
        elif tone == "done":
            verb, space, rest = message.partition(" ")
            output.say((verb + space, "green"), rest)
        else:
            text, *command = _COMMAND.split(message)
            output.say(text, ("".join(command), "bold"))

    def show(self, result: str) -> None:
        output.show(result)

    def show_diff(self, lines: Iterable[str], *, is_result: bool) -> None:
        output.show_diff(lines, stderr=not is_result)

    def choose(self, options: Sequence[str]) -> str:
        from auto_lorebook.cli.screens.choice import choose

        return choose(options)

    def carry(self, prompt: Path, reply: Path, *, is_copied: bool = True) -> str | None:
        from auto_lorebook.cli.terminal.clipboard import carry

        return carry(prompt, reply, is_copied=is_copied)

    def pass_gate(self, gate: "Gate", redo: "Callable[[Request], None]", overview: bool) -> None:
        from auto_lorebook.cli.screens.gate import GateScreen

        GateScreen(gate, redo, overview).run()

    def review(self, work: "Workspace", session: "Session") -> None:
        from auto_lorebook.cli.screens.review_pages import ReviewPages

        ReviewPages(work, session).run()
