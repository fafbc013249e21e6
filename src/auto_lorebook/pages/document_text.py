"""Users' text in a one-file document: escaped, linked within the file, and with its citations."""

import re
from urllib.parse import quote

from auto_lorebook.lore.entity import Citation
from auto_lorebook.lore.markdown import escape, escape_piece, escape_start
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.source import SourceInfo, moment_url
from auto_lorebook.pages.document import Chosen


def anchor(entity_id: str) -> str:
    """A file named by hand may have anything in its name."""
    plain = re.sub(r"[^\w-]", "-", entity_id)
    return plain if re.fullmatch(r"\w+/[\w-]+", entity_id) else f"{plain}-{digest(entity_id)}"


class Prose:
    def __init__(self, chosen: Chosen) -> None:
        self._canon, self._present = chosen.canon, chosen.by_id
        self._sources: dict[str | None, SourceInfo | None] = {}
        self._notes: dict[str, int] = {}

    def link(self, entity_id: str, label: str | None = None) -> str:
        """Plain words, for an entity that a filter has left out."""
        text = escape_piece(one_line(label or self._canon.name_of(entity_id) or ""))
        return f"[{text}](#{anchor(entity_id)})" if entity_id in self._present else text

    def text(self, text: str, seen: set[str], indent: str = "", around: str = "") -> str:
        """Its lines and paragraphs are kept. An entity is linked once, and added to `seen`."""
        lines = (self._line(one_line(line), seen) for line in text.strip().splitlines())
        marked = "\n".join(line and f"{around}{line}{around}" for line in lines)
        paragraphs = (part.replace("\n", f"  \n{indent}") for part in re.split(r"\n{2,}", marked))
        return f"\n\n{indent}".join(paragraphs)

    def _line(self, line: str, seen: set[str]) -> str:
        pieces, done = [], 0
        for start, end, target in self._canon.mentions(line):
            if target not in seen:
                seen.add(target)
                pieces += [escape_piece(line[done:start]), self.link(target, line[start:end])]
                done = end
        escaped = escape_start("".join([*pieces, escape_piece(line[done:])]))
        return "\\=" if escaped == "=" else escaped  # or the line above would be a heading

    def cite(self, citation: Citation) -> str:
        """A footnote's mark. A fact that stands under two entities has one note."""
        spoken = one_line(citation.raw_transcript_span or "").strip('"“”')
        credit = ", ".join(filter(None, [escape(citation.speaker or ""), self.where(citation)]))
        note = " — ".join(filter(None, [spoken and f"“{escape_piece(spoken)}”", credit]))
        return f"[^{self._notes.setdefault(note, len(self._notes) + 1)}]" if note else ""

    def where(self, citation: Citation) -> str:
        if citation.source_id not in self._sources:
            self._sources[citation.source_id] = self._canon.source(citation.source_id)
        info = self._sources[citation.source_id]
        title = info.title if info else citation.source_id
        label = escape(", ".join(filter(None, [title, citation.locator])))
        url = info and moment_url(info, citation.locator)
        return f"[{label}]({quote(url, safe='%/:?=&#+,;@~')})" if url else label

    def footnotes(self) -> list[str]:
        return [f"[^{number}]: {note}" for note, number in self._notes.items()]
