"""Questions for a person. With no terminal, nothing waits."""

import sys
from collections.abc import Callable, Sequence

import typer

from auto_lorebook.cli.terminal.output import say
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import printable


def has_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def ask(
    question: str,
    default: str | None = None,
    *,
    check: Callable[[str], object] = str,
    choices: Sequence[str] = (),
    hidden: bool = False,
) -> str | None:
    """Enter takes the default, and "-" clears it. `check` raises on an answer that will not do."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.application import get_app_or_none
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.output import create_output

    session: PromptSession[str] = PromptSession(
        printable(f"{question} [{default}]: " if default else f"{question}: "),
        completer=WordCompleter(list(choices), sentence=True) if choices else None,
        is_password=hidden,
        reserve_space_for_menu=0,
        output=create_output(sys.stderr),
    )
    is_nested = get_app_or_none() is not None  # a full screen has stepped aside for this
    while answer := session.prompt(in_thread=is_nested).strip():
        if answer == "-":
            return None
        try:
            check(answer)
        except (LoreError, typer.BadParameter) as error:
            say((str(error), "yellow"))
        else:
            return answer
    return default


def agrees(question: str, *, default: bool = False) -> bool:
    answer = ask(f"{question} [{'Y/n' if default else 'y/N'}]")
    return answer.lower() in ("y", "yes") if answer else default
