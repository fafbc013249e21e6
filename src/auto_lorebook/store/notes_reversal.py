"""Takes a change to notes back, around whatever a person has written in them since."""

from collections.abc import Callable, Mapping
from difflib import SequenceMatcher

from auto_lorebook.store.layout import notes_owner, notes_path
from auto_lorebook.store.reversal import Versions, rename_in


def with_later_notes(
    files: Mapping[str, Versions], read: Callable[[str], bytes | None]
) -> dict[str, Versions]:
    """The same files, as if the later writing had been there before the change."""
    found = dict(files)
    if renamed := rename_in(files):
        old, new = (notes_path(path.removesuffix(".yaml")) for path in renamed)
        was = files.get(old, Versions(None, None, read(old)))
        moved = files.get(new, Versions(None, None, read(new)))
        if moved.is_edited and moved.now and moved.before is None and was.now is None:
            text = _merged(moved.after or b"", moved.now, was.before or b"") or moved.now
            found |= {old: Versions(text, None, None), new: Versions(None, moved.now, moved.now)}
    for path, file in found.items():
        if not (notes_owner(path) and file.is_edited and file.after and file.now):
            continue
        if (without := _merged(file.after, file.now, file.before or b"")) is not None:
            found[path] = Versions(without, file.now, file.now)
    return found


def _merged(base: bytes, *sides: bytes) -> bytes | None:
    """None if both sides changed the same lines."""
    lines, hunks = base.splitlines(keepends=True), []
    for side in sides:
        changed = side.splitlines(keepends=True)
        steps = SequenceMatcher(None, lines, changed).get_opcodes()
        hunks += [(i, j, changed[low:high]) for tag, i, j, low, high in steps if tag != "equal"]
    result: list[bytes] = []
    done = 0
    for start, end, new in sorted(hunks):
        if start < done:
            return None
        result += *lines[done:start], *new
        done = end
    return b"".join([*result, *lines[done:]])
