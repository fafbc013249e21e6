"""Widens the lines that a person typed into a page to the blocks that they were typed as."""

import re
from collections.abc import Callable, Collection, Iterator

_FENCE = re.compile(r"[\s>]*(`{3,}|~{3,})")
_DELIMITER_ROW = re.compile(r"[\s>]*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*")
_WORD = re.compile(r"[^\W_]")
_CONFLICT = re.compile(r"[<>|]{7}( .*)?|={7}")


def whole_blocks(
    lines: list[str], typed: Collection[str], is_ours: Callable[[str], bool]
) -> list[str]:
    """The typed lines and all that gives them their form, with a blank line between blocks."""
    kept: list[list[str]] = []
    between: list[list[str]] | None = None  # rules, since the last typed block
    for block in _blocks([line for line in lines if not _CONFLICT.fullmatch(line)]):
        if any(line in typed for line in block):
            kept += [*(between or ()), _own_part(block, typed, is_ours)]
            between = []
        elif between is not None and not _WORD.search("".join(block)):
            between.append(block)
        else:
            between = None
    return [line for block in kept for line in ("", *block)][1:]


def _blocks(lines: list[str]) -> Iterator[list[str]]:
    block: list[str] = []
    fence = ""
    for at, line in enumerate(lines):
        if found := _FENCE.match(line):
            if fence:
                fence = "" if found[1].startswith(fence) else fence
            elif any(later.strip("> ").startswith(found[1]) for later in lines[at + 1 :]):
                fence = found[1]
        if line.strip() or fence:
            block.append(line)
        elif block:
            yield block
            block = []
    if block:
        yield block


def _own_part(
    block: list[str], typed: Collection[str], is_ours: Callable[[str], bool]
) -> list[str]:
    """Of a block of ours that was added to, only a table's head comes along."""
    if _FENCE.match(block[0]) or block[0].lstrip().startswith("> [!"):
        opening = block if _FENCE.match(block[0]) else block[:1]
    else:
        is_table = block[1:] and "|" in block[0] and _DELIMITER_ROW.fullmatch(block[1])
        opening = block[:2] if is_table else []
    first = next(at for at, line in enumerate(block) if line in typed)
    is_new = not is_ours(block[0]) and (first == 0 or bool(opening))
    rest = (
        line
        for at, line in enumerate(block[len(opening) :], len(opening))
        if line in typed
        or (is_new and not is_ours(line))
        or (at > first and not _WORD.search(line))
    )
    return [*opening, *rest]
