"""Git's merge driver: markers go just where letting one side win differs from letting the other."""

from auto_lorebook.files.differences import differences
from auto_lorebook.files.yaml_merge import merge_data, merged_text
from auto_lorebook.files.yaml_read import decode, load


def merge_yaml(base: bytes, ours: bytes, theirs: bytes, path: str) -> tuple[bytes, bool]:
    """The merged file in our side's style, and whether it is free of conflicts."""
    texts = [decode(data, path)[0] for data in (base, ours, theirs)]
    was, mine, other = (load(text, path) for text in texts)
    ours_won, theirs_won = merge_data(was, mine, other, path)
    text = merged_text(ours_won, texts, path)
    rival = text if theirs_won is ours_won else merged_text(theirs_won, texts, path)
    _, mark, encoding = decode(ours, path)
    return mark + _marked(text, rival).encode(encoding), text == rival


def _marked(ours: str, theirs: str) -> str:
    newline = "\r\n" if "\r\n" in ours else "\n"
    mine, other = ours.splitlines(True), theirs.splitlines(True)
    lines, done = [], 0
    for low, high, start, end in differences(mine, other):
        lines += [*mine[done:low], f"<<<<<<< ours{newline}", *mine[low:high], f"======={newline}"]
        lines += [*other[start:end], f">>>>>>> theirs{newline}"]
        done = high
    return "".join([*lines, *mine[done:]])
