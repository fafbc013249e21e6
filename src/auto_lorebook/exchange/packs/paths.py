"""Which paths a lorepack may hold. Writing and reading one follow the same rules."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.store import layout

_NAME = r"[^./][^/]*"  # nothing hidden, so no .git, .gitattributes or .env
_ENTITY = rf"(?:{'|'.join(CATEGORIES)})/{_NAME}\.yaml"
_KINDS = {
    kind: re.compile(pattern)
    for kind, pattern in {
        "entity": _ENTITY,
        "setting": f"{re.escape(layout.CONTEXT)}|{re.escape(layout.CORRECTIONS)}",
        "source": rf"{layout.SOURCES}(?:/{_NAME}){{2,20}}",
        "decision": rf"{re.escape(layout.DECISIONS)}(?:/{_NAME}){{1,3}}\.yaml",
        "prose": f"{re.escape(layout.PROSE)}/{_ENTITY}",
        "notes": rf"(?:{'|'.join(CATEGORIES)})/{_NAME}{re.escape(layout.NOTES)}",
        "picture": rf"(?:{_NAME}/){{0,20}}{_NAME}\.(?i:png|jpe?g|webp|gif)",
        "memory": rf"{re.escape(layout.MEMORY)}/{_NAME}/{_NAME}\.jsonl",
    }.items()
}
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f\ud800-\udfff<>:"\\|?*]')
# Devices, and short names such as GIT~1, which stand for other files on Windows.
_RESERVED = re.compile(
    r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\..*)?|[^.]{1,6}~\d+(\.[^.]{0,3})?"
)
_LONGEST_NAME, _LONGEST_PATH = 255, 1000


def kind_of(path: str) -> str | None:
    """What a file is to a wiki, if it is of a kind that travels in a pack."""
    kind = next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(path)), None)
    return kind if kind and _KINDS[kind].fullmatch(_visible(path)) else None


def path_fault(path: str) -> str | None:
    """Why a path is unsafe on some system, if it is."""
    parts = path.replace("\\", "/").split("/")
    if ".." in parts or not parts[0] or re.match(r"[A-Za-z]:", path):
        return "leads out of the wiki"
    if _FORBIDDEN.search(path) or any(
        not part or part[-1] in ". " or _RESERVED.fullmatch(part) for part in parts
    ):
        return "is not a name that every system can use"
    if len(path) > _LONGEST_PATH or any(len(part.encode()) > _LONGEST_NAME for part in parts):
        return "is too long a name"
    return None


def clashes(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """An earlier and a later path that a case-blind file system could not both hold."""
    seen: dict[str, tuple[str, str]] = {}  # by folded form: its spelling, and the path that has it
    for path in paths:
        parts = path.split("/")
        for depth in range(1, len(parts) + 1):
            place = "/".join(parts[:depth])
            spelling = place if depth == len(parts) else f"{place}/"
            first, holder = seen.setdefault(_folded(place), (spelling, path))
            if first != spelling:
                yield holder, path
                break


def _visible(text: str) -> str:
    """macOS ignores joiners and direction marks in a name."""
    return text if text.isascii() else "".join(c for c in text if unicodedata.category(c) != "Cf")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFD", _visible(text).casefold())
