"""Markdown files that open with a YAML record between `---` lines."""

import re
from typing import TypeVar

from auto_lorebook.files.yaml_read import decode, load, validate
from auto_lorebook.lore.record import Record

R = TypeVar("R", bound=Record)

_FRONT = re.compile(r"---[ \t]*(\n.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)


def split_page(model: type[R], data: bytes, path: str) -> tuple[R, str]:
    text = re.sub(r"\r\n?", "\n", decode(data, path)[0])
    found = _FRONT.match(text)
    # The front matter keeps its first line end, so that errors carry the file's line numbers.
    front, body = (found[1], text[found.end() :]) if found else ("", text)
    return validate(model, load(front, path) if front else {}, path, front), body


def join_page(front: Record, body: str) -> str:
    from auto_lorebook.files.yaml_write import dump

    return f"---\n{dump(front.document())}---\n{body}"
