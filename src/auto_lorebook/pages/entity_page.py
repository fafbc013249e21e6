"""An entity's Markdown page. The same canon always gives the same bytes."""

import re
from urllib.parse import quote

from auto_lorebook.index.index import Held
from auto_lorebook.lore.entity import Citation, Entity, Fact
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.markdown import escape, escape_piece, escape_start
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.source import SourceInfo, moment_url
from auto_lorebook.wiki.dossier import dossier, section_title
from auto_lorebook.wiki.wiki import Wiki

MARKER = "<!-- Made by auto-lorebook from the YAML files. Edit those: this page is overwritten. -->"

_STATUS_LABELS = {"hearsay": "Hearsay", "speculation": "Speculation"}


def link(label: str, path: str) -> str:
    """A link to a file in the wiki. Non-Latin letters stay readable."""
    target = re.sub(r"[^\w./-]", lambda found: quote(found[0], safe=""), path)
    return f"[{escape_piece(one_line(label))}]({target})"


def _entity_link(label: str, entity_id: str) -> str:
    return link(label, f"../{entity_id}.md")


class EntityPages:
    """Renders any number of pages from one state of the wiki."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._spellings = wiki.index.spellings()
        self._sources: dict[str, SourceInfo | None] = {}

    def page(self, entity: Entity) -> str:
        shown = dossier(self._wiki.index, entity)
        blocks = [MARKER, f"# {escape(entity.name)}", _byline(entity)]
        blocks += [self._linked(entity.summary, entity.id)] if entity.summary else []
        notes: dict[str, str] = {}
        for section, facts in shown.sections.items():
            blocks.append(f"## {escape(section_title(section))}")
            blocks.append("\n".join(self._bullet(held, entity.id, notes) for held in facts))
        if shown.backlinks:
            links = (f"- {_entity_link(name, other)}" for other, name in shown.backlinks)
            blocks += ["## Mentioned by", "\n".join(links)]
        blocks += [f"[^{label}]: {note}" for label, note in notes.items()]
        return "\n\n".join(blocks) + "\n"

    def _linked(self, text: str, here: str, seen: set[str] | None = None) -> str:
        """Escaped text, with the first mention of each other entity as a link."""
        text, seen = one_line(text), set() if seen is None else seen
        pieces, done = [], 0
        for start, end, target in self._spellings.mentions(text):
            if target != here and target not in seen:
                seen.add(target)
                pieces += [escape_piece(text[done:start]), _entity_link(text[start:end], target)]
                done = end
        return escape_start("".join([*pieces, escape_piece(text[done:])]))

    def _bullet(self, held: Held, here: str, notes: dict[str, str]) -> str:
        fact, seen = held.fact, {here}
        text = self._linked(fact.text, here, seen)
        if fact.status == "disproven":
            text = f"~~{text}~~"
        labels = ["**Secret:**"] if fact.secret else []
        labels += [f"*{_STATUS_LABELS[fact.status]}:*"] if fact.status in _STATUS_LABELS else []
        asides = self._asides(held, here, seen)
        aside = f" ({'; '.join(asides)})" if asides else ""
        return f"- {' '.join([*labels, text])}{aside}{self._footnotes(fact, notes)}"

    def _asides(self, held: Held, here: str, seen: set[str]) -> list[str]:
        """Why a fact has its status, and links to the entities that its text leaves unnamed."""
        fact, asides = held.fact, []
        reason = escape_piece(one_line(fact.status_reason or "")).rstrip(".")
        if fact.status == "disproven":
            asides.append(
                f"disproven: {reason}" if reason and not fact.status_before else "disproven"
            )
        elif reason and fact.status != "authoritative":
            asides.append(reason)
        references = [*fact.about, *([fact.relation.to] if fact.relation else [])]
        targets = dict.fromkeys([held.entity_id, *map(self._spellings.target, references)])
        names = {t: self._wiki.index.name_of(t) for t in targets if t and t not in seen}
        if links := [_entity_link(name, target) for target, name in names.items() if name]:
            asides.append(f"see {', '.join(links)}")
        return asides

    def _footnotes(self, fact: Fact, notes: dict[str, str]) -> str:
        # Labelled by id rather than by number, so that a new fact moves no other line.
        stem = fact.id if re.fullmatch(r"[a-z0-9-]{1,80}", fact.id) else f"f-{digest(fact.id)}"
        marks = ""
        for citation in fact.citations:
            label, number = stem, 1
            while label in notes:
                label = f"{stem}-{(number := number + 1)}"
            notes[label] = self._note(citation)
            marks += f"[^{label}]"
        return marks

    def _note(self, citation: Citation) -> str:
        spoken = one_line(citation.raw_transcript_span or "").strip('"“”')
        credit = [escape(citation.speaker or ""), self._where(citation)]
        parts = [f"“{escape_piece(spoken)}”" if spoken else "", ", ".join(filter(None, credit))]
        return " — ".join(filter(None, parts))

    def _where(self, citation: Citation) -> str:
        info = self._source(citation.source_id or "")
        label = ", ".join(
            filter(None, [info.title if info else citation.source_id, citation.locator])
        )
        if info is None:
            return escape(label)
        if url := moment_url(info, citation.locator):
            return f"[{escape_piece(one_line(label))}]({quote(url, safe='%/:?=&#+,;@~')})"
        spot = re.match(r"(line|page)s? (\d+)", citation.locator or "")
        anchor = f"#{'L' if spot[1] == 'line' else 'page='}{spot[2]}" if spot else ""
        return link(label, f"../{self._wiki.sources.path(info)}")[:-1] + f"{anchor})"

    def _source(self, source_id: str) -> SourceInfo | None:
        if source_id not in self._sources:
            try:
                self._sources[source_id] = self._wiki.sources.info(source_id)
            except LoreError:
                self._sources[source_id] = None
        return self._sources[source_id]


def _byline(entity: Entity) -> str:
    parts = [f"*{entity.category[:-1].capitalize()}*"]
    parts += ["**Secret**"] if entity.secret else []
    parts += [escape(entity.state)] if entity.state not in (None, "active") and entity.state else []
    if entity.date:
        parts.append("/".join(str(part) for part in entity.date.data().values()))
    if entity.aliases:
        parts.append(f"also called {', '.join(escape(alias.name) for alias in entity.aliases)}")
    if entity.tags:
        parts.append(f"tagged {', '.join(map(escape, entity.tags))}")
    return " · ".join(parts)
