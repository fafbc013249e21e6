"""The wiki as one Markdown document. The same canon and view always give the same bytes."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from auto_lorebook.index.rows import Held
from auto_lorebook.lore.entity import Entity, Scene
from auto_lorebook.lore.markdown import escape, escape_piece, escape_start
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import PLAYERS, is_secret_entity, is_secret_fact
from auto_lorebook.pages.document import Chosen
from auto_lorebook.pages.document_text import Prose, anchor
from auto_lorebook.story.timeline import timeline
from auto_lorebook.wiki.dossier import dossier, section_title

_STATUS_LABELS = {"hearsay": "*Hearsay:*", "speculation": "*Speculation:*"}


def markdown_document(chosen: Chosen) -> str:
    return "\n\n".join(filter(None, _Document(chosen).blocks())) + "\n"


def _heading(level: int, title: str, target: str) -> str:
    """With an anchor of its own, since renderers differ in those that they make from titles."""
    return f'<a id="{target}"></a>\n\n{"#" * level} {escape(title)}'


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


class _Document:
    def __init__(self, chosen: Chosen) -> None:
        self._chosen, self._canon, self._prose = chosen, chosen.canon, Prose(chosen)
        self._timeline = timeline(chosen.canon)

    def blocks(self) -> Iterator[str]:
        setting = self._canon.setting
        yield f"# {escape(setting.name or 'Lorebook')}"
        yield self._prose.text(setting.description or "", set())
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
        yield from self._prose.footnotes()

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

    def _contents(self, title: str, entities: list[Entity]) -> str:
        links = " · ".join(self._prose.link(entity.id, entity.name) for entity in entities)
        return f"[**{title.capitalize()}**](#{title}){links and f': {links}'}"

    def _entity(self, entity: Entity) -> Iterator[str]:
        yield _heading(3, entity.name, anchor(entity.id))
        yield self._byline(entity)
        yield self._prose.text(entity.summary or "", {entity.id})
        shown = dossier(self._canon, entity)
        for section, facts in shown.sections.items():
            yield f"#### {escape(section_title(section))}"
            yield _bullets(self._fact(held, entity.id) for held in facts)
        if entity.scenes:
            yield from ("#### Scenes", _bullets(self._scene(s, entity.id) for s in entity.scenes))
        others = [self._prose.link(*link) for link in shown.backlinks if self._has(link[0])]
        yield f"*Mentioned by:* {', '.join(others)}" if others else ""

    def _has(self, entity_id: str) -> bool:
        return entity_id in self._chosen.by_id

    def _byline(self, entity: Entity) -> str:
        parts = [f"*{entity.category[:-1].capitalize()}*"]
        parts += ["**Secret**"] * is_secret_entity(entity)
        parts += [entity.state] * (entity.state != "active")
        if entity.date:
            parts.append(escape(self._timeline.calendar.spell(entity.date)))
        if aliases := [escape(a.name) + " (**secret**)" * a.secret for a in entity.aliases]:
            parts.append(f"also called {', '.join(aliases)}")
        if entity.tags:
            parts.append(f"tagged {', '.join(map(escape, entity.tags))}")
        if self._chosen.bindings and entity.binding is not None:
            parts.append(f"binding {entity.binding}")
        return " · ".join(parts)

    def _fact(self, held: Held, here: str) -> str:
        fact, seen = held.fact, {here}
        is_disproven = fact.status == "disproven"
        parts = ["**Secret:**" * is_secret_fact(fact), _STATUS_LABELS.get(fact.status, "")]
        parts.append(self._prose.text(fact.text, seen, "  ", "~~" * is_disproven))
        reason = escape_piece(one_line(fact.status_reason or "")).rstrip(".")
        if is_disproven:
            # The reason of a fact that was only superseded is still that of its old status.
            is_why = reason and (fact.status_since or not fact.status_before)
            reason = f"disproven: {reason}" if is_why else "disproven"
        asides = [reason] if reason and fact.status != "authoritative" else []
        references = [held.entity_id, *fact.about, *([fact.relation.to] if fact.relation else [])]
        if links := self._links(references, seen):
            asides.append(f"see {links}")
        parts.append(f"({'; '.join(asides)})" if asides else "")
        marks = dict.fromkeys(map(self._prose.cite, fact.citations))
        return " ".join(filter(None, parts)) + "".join(marks)

    def _links(self, references: Iterable[str], seen: set[str]) -> str:
        targets = dict.fromkeys(filter(None, map(self._canon.target, references)))
        return ", ".join(self._prose.link(target) for target in targets if target not in seen)

    def _scene(self, scene: Scene, here: str) -> str:
        parts = [f"**{escape(scene.name)}**", "**Secret**" * scene.secret]
        parts.append(self._prose.where(scene.citation))
        for label, references in (("present", scene.present), ("mentioned", scene.mentioned)):
            parts.append((links := self._links(references, set())) and f"{label}: {links}")
        summary = self._prose.text(scene.summary or "", {here}, "  ")
        return " · ".join(filter(None, parts)) + (summary and f"  \n  {summary}")

    def _dates(self) -> Iterator[str]:
        for event in self._timeline.dated:
            if event.date and self._has(event.id):
                date = escape_piece(self._timeline.calendar.spell(event.date))
                summary = self._prose.text(one_line(event.summary or ""), {event.id})
                yield f"**{date}**: {self._prose.link(event.id)}{summary and f' — {summary}'}"

    def _relations(self) -> Iterator[str]:
        for edge in self._chosen.graph.edges if self._chosen.graph else ():
            ends = self._prose.link(edge.source), self._prose.link(edge.target)
            reason = escape_piece(one_line(edge.reason or ""))
            tie = f"{ends[0]} → {ends[1]}: {escape_piece(one_line(edge.label))}"
            yield escape_start(tie + (reason and f" — {reason}"))
