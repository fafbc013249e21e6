"""Hands a person a prompt and takes its reply, by the clipboard where there is one."""

from pathlib import Path

import pyperclip

from auto_lorebook.cli.terminal.output import say
from auto_lorebook.cli.terminal.prompts import ask
from auto_lorebook.files.atomic import read_if_there


def carry(prompt: Path, reply: Path, *, is_copied: bool = True) -> str | None:
    text, saved = prompt.read_text("utf-8"), read_if_there(reply)
    before = _pasted()
    if is_copied and _copy(text):
        say(("It is on the clipboard", "green"), (f", and in {prompt}", "dim"))
    else:
        say("The prompt is in ", (str(prompt), "bold"))
    if before is None:
        say("Paste the reply here, or save it as ", (reply.name, "bold"))
        question = "Then press Enter (q stops)"
    else:
        question = "Copy the reply, then press Enter (c copies the prompt, q stops)"
    while True:
        typed = ask(question) or ""
        if typed.lower() == "q":
            return None
        if typed.lower() == "c":
            say("It is on the clipboard." if _copy(text) else "There is no clipboard here.")
        elif typed:
            return typed
        elif read_if_there(reply) != saved:
            return ""
        elif (copied := _pasted()) and copied != before and copied.split() != text.split():
            return copied
        else:
            say((f"Nothing new is on the clipboard or in {reply.name}.", "yellow"))


def _copy(text: str) -> bool:
    try:
        pyperclip.copy(text)
    except (pyperclip.PyperclipException, OSError):
        return False
    return (_pasted() or "").split() == text.split()  # a tool with no display fails silently


def _pasted() -> str | None:
    """None where there is no clipboard."""
    try:
        return pyperclip.paste()
    except (pyperclip.PyperclipException, OSError):
        return None
    except UnicodeDecodeError:  # it holds a picture
        return ""
