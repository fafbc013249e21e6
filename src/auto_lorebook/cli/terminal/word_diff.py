"""What changed between two texts, word by word, marked as git marks it."""

from difflib import SequenceMatcher

from auto_lorebook.cli.terminal.output import Piece

_BREAK = "¶"


def word_diff(old: list[str], new: list[str]) -> list[Piece]:
    """Of two lists of paragraphs."""
    was, now = (f" {_BREAK} ".join(paragraphs).split() for paragraphs in (old, new))
    pieces: list[Piece] = []
    for kind, a, b, c, d in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        gone, come = " ".join(was[a:b]), " ".join(now[c:d]).replace(f" {_BREAK} ", "\n\n")
        if kind == "equal":
            pieces += [come, " "]
            continue
        pieces += [(f"[-{gone}-]", "red"), " "] if gone else []
        pieces += [(f"{{+{come}+}}", "green"), " "] if come else []
    return pieces[:-1]
