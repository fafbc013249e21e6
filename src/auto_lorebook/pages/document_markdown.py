"""The wiki as one Markdown document. The same canon and view always give the same bytes."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from auto_lorebook.lore.markdown import escape, escape_piece, escape_start
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import PLAYERS, is_secret_entity
from auto_lorebook.pages.document import Chosen
from auto_lorebook.pages.document_text import DocumentText, anchor
from auto_lorebook.pages.parts import markdown_fact, unnamed
from auto_lorebook.story.timeline import timeline
from auto_lorebook.wiki.view.dossier import dossier, section_title
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity, SeenScene


def markdown_document(chosen: Chosen) -> str:
    return "\n\n".join(filter(None, _Document(chosen).blocks())) + "\n"


def _heading(level: int, title: str, target: str) -> str:
    """With an anchor of its own, since renderers differ in those that they make from titles."""
    return f'<a id="{target}"></a>\n\n{"#" * level} {escape(title)}'


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


class _Document:
    def __init__(self, chosen: Chosen) -> None:
        self._chosen, self._canon, self._writer = chosen, chosen.canon, DocumentText(chosen)
        self._timeline = timeline(chosen.canon)

    def blocks(self) -> Iterator[str]:
        setting = self._canon.setting
        yield f"# {escape(setting.name or 'Lorebook')}"
        yield self._writer.text(setting.description or "", set())
        yield f"*{self._view()}*"
        by_category = groupby(self._chosen.by_id.values(), lambda entity: entity.category)
        groups = {category: list(entities) for category, entities in by_category}
        ends = {"timeline": _bullets(self._dates()), "relations": _bullets(self._relations())}
        ends = {title: text for title, text in ends.items() if text}
        yield "## Contents" if groups else "There are no entities to show."
        yield _bullets(self._contents(title, groups.get(title, [])) for title in (*groups, *ends))
        for category, entities in groups.items():
            yield _heading(2, category.capitalize(), category)
            for entity in entities:
                yield from self._entity(entity)
        for title, text in ends.items():
            yield from (_heading(2, title.capitalize(), title), text)
        yield from self._writer.footnotes()

    def _view(self) -> str:
        view = self._canon.view
        if view.audience is None:
            whose = "The game master's copy, with any secrets"
        elif view.audience == PLAYERS:
            whose = "What the players know"
        else:
            whose = f"What {escape(self._canon.name_of(view.audience) or 'one character')} knows"
        last = view.until and self._canon.source(view.until)
        return f"{whose}, as of {escape(last.title)}." if last else f"{whose}."

    def _contents(self, title: str, entities: list[SeenEntity]) -> str:
        links = " · ".join(self._writer.link(entity.id, entity.name) for entity in entities)
        return f"[**{title.capitalize()}**](#{title})" + (f": {links}" if links else "")

    def _entity(self, entity: SeenEntity) -> Iterator[str]:
        yield _heading(3, entity.name, anchor(entity.id))
        yield self._byline(entity)
        yield self._writer.text(entity.summary or "", {entity.id})
        shown = dossier(self._canon, entity)
        for section, facts in shown.sections.items():
            yield f"#### {escape(section_title(section))}"
            yield _bullets(self._fact(held, entity.id) for held in facts)
        if entity.scenes:
            yield from ("#### Scenes", _bullets(self._scene(s, entity.id) for s in entity.scenes))
        others = [self._writer.link(*link) for link in shown.backlinks if self._has(link[0])]
        yield f"*Mentioned by:* {', '.join(others)}" if others else ""

    def _has(self, entity_id: str) -> bool:
        return entity_id in self._chosen.by_id

    def _byline(self, entity: SeenEntity) -> str:
        parts = [f"*{entity.kind.capitalize()}*"]
        if is_secret_entity(entity):
            parts.append("**Secret**")
        if entity.state != "active":
            parts.append(entity.state)
        if entity.date:
            parts.append(escape(self._timeline.calendar.spell(entity.date)))
        if aliases := [
            escape(a.name) + (" (**secret**)" if a.secret else "") for a in entity.aliases
        ]:
            parts.append(f"also called {', '.join(aliases)}")
        if entity.tags:
            parts.append(f"tagged {', '.join(map(escape, entity.tags))}")
        if self._chosen.bindings and entity.binding is not None:
            parts.append(f"binding {entity.binding}")
        return " · ".join(parts)

    def _fact(self, held: FactInView, here: str) -> str:
        fact, seen = held.fact, {here}
        text = self._writer.text(fact.text, seen, "  ", "~~" if fact.status == "disproven" else "")
        see = self._links(unnamed(self._canon, held, seen))
        marks = dict.fromkeys(map(self._writer.cite, fact.citations))
        return markdown_fact(fact, text, see) + "".join(marks)

    def _links(self, ids: Iterable[str]) -> str:
        return ", ".join(map(self._writer.link, dict.fromkeys(ids)))

    def _scene(self, scene: SeenScene, here: str) -> str:
        parts = [f"**{escape(scene.name)}**", "**Secret**" if scene.secret else ""]
        parts.append(self._writer.where(scene.citation))
        for label, references in (("present", scene.present), ("mentioned", scene.mentioned)):
            if links := self._links(self._canon.targets(references)):
                parts.append(f"{label}: {links}")
        summary = self._writer.text(scene.summary or "", {here}, "  ")
        return " · ".join(filter(None, parts)) + (f"  \n  {summary}" if summary else "")

    def _dates(self) -> Iterator[str]:
        for event in self._timeline.dated:
            if event.date and self._has(event.id):
                date = escape_piece(self._timeline.calendar.spell(event.date))
                summary = self._writer.text(one_line(event.summary or ""), {event.id})
                line = f"**{date}**: {self._writer.link(event.id)}"
                yield f"{line} — {summary}" if summary else line

    def _relations(self) -> Iterator[str]:
        for edge in self._chosen.graph.edges if self._chosen.graph else ():
            ends = self._writer.link(edge.source), self._writer.link(edge.target)
            reason = escape_piece(one_line(edge.reason or ""))
            tie = f"{ends[0]} → {ends[1]}: {escape_piece(one_line(edge.label))}"
            yield escape_start(f"{tie} — {reason}" if reason else tie)
