"""Git's merge driver: markers go just where letting one side win differs from letting the other."""

from typing import NamedTuple

from auto_lorebook.files.differences import differences
from auto_lorebook.files.yaml_merge import merge_data, merged_text
from auto_lorebook.files.yaml_read import decode, load
from auto_lorebook.wiki.merged_secrets import keep_secrets


class Merged(NamedTuple):
    data: bytes
    is_clean: bool  # free of conflicts
    kept_secret: list[str]  # the words that the merge would have shown, and has marked


def merge_yaml(base: bytes, ours: bytes, theirs: bytes, path: str) -> Merged:
    """The merged file is in our side's style."""
    texts = [decode(data, path)[0] for data in (base, ours, theirs)]
    was, mine, other = (load(text, path) for text in texts)
    ours_won, theirs_won = merge_data(was, mine, other, path)
    kept = keep_secrets(ours_won, (mine, other), path)
    if theirs_won is not ours_won:
        kept += keep_secrets(theirs_won, (mine, other), path)
    text = merged_text(ours_won, texts, path)
    rival = text if theirs_won is ours_won else merged_text(theirs_won, texts, path)
    _, mark, encoding = decode(ours, path)
    return Merged(
        mark + _marked(text, rival).encode(encoding), text == rival, [*dict.fromkeys(kept)]
    )


def _marked(ours: str, theirs: str) -> str:
    newline = "\r\n" if "\r\n" in ours else "\n"
    mine, other = ours.splitlines(True), theirs.splitlines(True)
    lines, done = [], 0
    for low, high, start, end in differences(mine, other):
        lines += [*mine[done:low], f"<<<<<<< ours{newline}", *mine[low:high], f"======={newline}"]
        lines += [*other[start:end], f">>>>>>> theirs{newline}"]
        done = high
    return "".join([*lines, *mine[done:]])
