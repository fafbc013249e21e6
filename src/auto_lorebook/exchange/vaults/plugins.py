"""Takes out of a note the code that only an editor's plugin can run."""

import re
from collections.abc import Iterator, Mapping

_FENCE = re.compile(r"([> \t]*)(`{3,}(?!.*`)|~{3,})[ \t]*([\w-]*)")
_PLUGINS = re.compile(
    r"dataview(js)?|datacore\w*|button|meta-bind[\w-]*|tasks|query|base|leaflet|zoommap|mapview"
    r"|(compressed-json|excalidraw|handdrawn-ink|tldraw|calendarium|chronos|timeline[\w-]*)"
    r"|js-engine|templater|toc|table-of-contents|folder-overview|ccard|dice|custom-frames",
    re.IGNORECASE,
)
_INLINE = re.compile(
    r"(?<!`)`(?:\$?=[^`=][^`]*|(?:BUTTON|INPUT|VIEW)\[[^`]*|button-[\w-]+|dice[+-]?:[^`]*)`"
    r"|<%(?>(?:(?!<%|%>).)*)%>|!\[\[[^\[\]]*\.(?:excalidraw|canvas|base)\b(?!\.png)[^\[\]]*\]\]"
)
_OWN_PROPERTY = re.compile(r"`= ?this\.([\w.-]+) ?`")
_DICE = re.compile(r"`dice[+-]?: ?([\dd +-]+)`")
_GAP = "\0"
# Where a block stood, with a heading that had nothing else under it.
_LEFT_EMPTY = re.compile(r"^(#{2,6}) .*\n\s*\0[\s\0]*(?=^#(?!\1)#* |\Z)|\0\n?", re.MULTILINE)
_MAP = re.compile(r"\[\[[^\[\]]+\.\w{3,4}\]\]")


def blocks(text: str) -> Iterator[tuple[str | None, str]]:
    """Each fenced block with its language, and each other line with None."""
    fence, language, held = "", "", list[str]()
    for line in re.findall(r".*\n|.+", text):
        if fence:
            held.append(line)
            bare = line.lstrip("> \t").rstrip()
            if bare.startswith(fence) and not bare.strip(fence[0]):
                yield language, "".join(held)
                fence = ""
        elif opening := _FENCE.match(line):
            fence, language, held = opening[2], opening[3], [line]
        else:
            yield None, line
    if fence:
        yield "", "".join(held)  # all the rest of the note, so it is never taken for a plugin's


def without_plugins(text: str, values: Mapping[str, str]) -> tuple[str, list[str]]:
    """Also returns what went. A query for one of the note's own `values` becomes that value."""
    kept, gone = [], []

    def inline(code: re.Match[str]) -> str:
        if dice := _DICE.fullmatch(code[0]):
            return dice[1]
        if (own := _OWN_PROPERTY.fullmatch(code[0])) and own[1].lower() in values:
            return values[own[1].lower()]
        gone.append(code[0])
        return ""

    for language, block in blocks(text):
        if language is None:
            kept.append(_INLINE.sub(inline, block))
        elif _PLUGINS.fullmatch(language):
            gone.append(f"a {language} block")
            if language == "leaflet" and (picture := _MAP.search(block)):
                kept.append(f"{re.split('[`~]', block)[0]}!{picture[0]}\n")
            else:
                kept.append(_GAP)
        else:
            kept.append(block)
    return _LEFT_EMPTY.sub("", "".join(kept)), gone
