"""Completes names in the middle of a sentence."""

import re
from collections.abc import Iterator, Sequence

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

_LONGEST_NAME = 60


class NameCompleter(Completer):
    """A capital starts it, or else Tab, so that no menu opens on every small word."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = [(name, f" {name.casefold()}") for name in names]

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor[-_LONGEST_NAME:]
        for word in re.finditer(r"\b\w", typed):
            tail = typed[word.start() :]
            if event.completion_requested or (len(tail) > 1 and tail[0].isupper()):
                wanted = f" {tail.casefold()}"
                if found := [name for name, folded in self._names if wanted in folded]:
                    yield from (Completion(name, -len(tail)) for name in found)
                    return
