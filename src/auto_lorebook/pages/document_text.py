"""Users' text in a one-file document: escaped, linked within the file, and with its citations."""

import re

from auto_lorebook.lore.entity import Citation
from auto_lorebook.lore.markdown import escape, escape_piece
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import one_line
from auto_lorebook.pages.document import Chosen
from auto_lorebook.pages.parts import markdown_footnote, markdown_line, web_link


def anchor(entity_id: str) -> str:
    """A file named by hand may have anything in its name."""
    plain = re.sub(r"[^\w-]", "-", entity_id)
    return plain if re.fullmatch(r"\w+/[\w-]+", entity_id) else f"{plain}-{digest(entity_id)}"


class DocumentText:
    def __init__(self, chosen: Chosen) -> None:
        self._canon, self._present = chosen.canon, chosen.by_id
        self._notes: dict[str, int] = {}

    def link(self, entity_id: str, label: str | None = None) -> str:
        """Plain words, for an entity that a filter has left out."""
        text = escape_piece(one_line(label or self._canon.name_of(entity_id) or ""))
        return f"[{text}](#{anchor(entity_id)})" if entity_id in self._present else text

    def text(self, text: str, seen: set[str], indent: str = "", around: str = "") -> str:
        """Its lines and paragraphs are kept. An entity is linked once, and added to `seen`."""
        lines = (self._line(line, seen) for line in text.strip().splitlines())
        marked = "\n".join(f"{around}{line}{around}" if line else "" for line in lines)
        paragraphs = (part.replace("\n", f"  \n{indent}") for part in re.split(r"\n{2,}", marked))
        return f"\n\n{indent}".join(paragraphs)

    def _line(self, line: str, seen: set[str]) -> str:
        escaped = markdown_line(self._canon, line, seen, self.link)
        return "\\=" if escaped == "=" else escaped  # or the line above would be a heading

    def cite(self, citation: Citation) -> str:
        """A footnote's mark. A fact that stands under two entities has one note."""
        note = markdown_footnote(citation, self.where(citation))
        return f"[^{self._notes.setdefault(note, len(self._notes) + 1)}]" if note else ""

    def where(self, citation: Citation) -> str:
        info = self._canon.source(citation.source_id)
        title = info.title if info else citation.source_id
        label = escape(", ".join(filter(None, [title, citation.locator])))
        url = web_link(info, citation.locator)
        return f"[{label}]({url})" if url else label

    def footnotes(self) -> list[str]:
        return [f"[^{number}]: {note}" for note, number in self._notes.items()]
