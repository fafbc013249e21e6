"""Merges two branches' notes: by lines, but with both kept where each only added to the end."""

import subprocess
from pathlib import Path

from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import words
from auto_lorebook.readers.notes.joining import SECRET_START, joined, open_words


def merge_by_lines(base: Path, ours: Path, theirs: Path) -> bool:
    """Writes the result to `ours`, and returns whether it is free of conflicts."""
    labels = ("-L", "ours", "-L", "base", "-L", "theirs")
    return not subprocess.run(["git", "merge-file", *labels, ours, base, theirs]).returncode


def merge_notes(base: Path, ours: Path, theirs: Path, path: str) -> tuple[bool, bool]:
    """The same. Also returns whether it hid the whole file, to keep a part of it hidden."""
    try:
        was, mine, other = (decode(file.read_bytes(), path)[0] for file in (base, ours, theirs))
        before, own, given = map(open_words, (was, mine, other))
        _, mark, encoding = decode(ours.read_bytes(), path)
        if _adds_to(was, mine) and _adds_to(was, other):
            added = other.removeprefix(was)
            is_hidden = bool(open_words(added) - (given - before))  # as under a private heading
            both = other if other.startswith(mine) else mine
            if not both.startswith(other):
                both = joined(mine, added, secret=is_hidden)
            ours.write_bytes(mark + both.encode(encoding))
            return True, False
    except LoreError:  # notes that cannot be read are not shown
        return merge_by_lines(base, ours, theirs), False
    is_clean = merge_by_lines(base, ours, theirs)
    merged = decode(ours.read_bytes(), path)[0]
    # One side may have written in a part that was secret there, and that the other has opened.
    if is_clean and open_words(merged).keys() <= {*own, *given}:
        return True, False
    is_plain = all(open_words(text).total() == len(words(text)) for text in (mine, other))
    if not is_plain:
        ours.write_bytes(mark + f"{SECRET_START}\n{merged}".encode(encoding))
    return is_clean and is_plain, not is_plain


def _adds_to(base: str, text: str) -> bool:
    """Whether it has only gained lines at its end."""
    added = text.removeprefix(base)
    return text.startswith(base) and (
        not base.strip() or base.endswith("\n") or added[:1] in "\r\n"
    )
