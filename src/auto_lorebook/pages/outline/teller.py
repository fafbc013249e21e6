"""Puts facts and scenes into lines and paragraphs, for any page of one view."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, lru_cache, partial

from auto_lorebook.lore.entity import ACCOUNT
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.relation_types import phrase
from auto_lorebook.lore.transcript import locator_start
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.pages.outline.model import DISPROVEN, FORMERLY, SECRET, Block, Line, Span, joined
from auto_lorebook.pages.outline.secrets import SecretMarks
from auto_lorebook.story.recap import game_source
from auto_lorebook.wiki.view.dossier import is_overtaken
from auto_lorebook.wiki.view.seen import Attribute, FactInView, SeenEntity, SeenFact, SeenScene

_PARAGRAPH = 420  # characters, after which the next fact starts a new one
_SENTENCE_END = re.compile(r"""[.!?…。！？]["'”’)]?\Z""")


class Teller:
    """It remembers what it has looked up, so make a new one after the wiki changes."""

    def __init__(self, marks: SecretMarks) -> None:
        canon = self.canon = marks.canon
        self.marks = marks
        self.here = ""  # the entity whose page it is telling
        self._is_secret_page = False
        # These two are small, since what they keep alive slows the collector in a long run.
        self.entity = lru_cache(maxsize=32)(canon.entity)
        self._mentions = lru_cache(maxsize=256)(partial(canon.mentions, in_titles=True))
        self._name_of = cache(canon.name_of)
        self._target = cache(canon.target)

    def on_page(self, entity_id: str) -> "Teller":
        """A teller for one entity's page, which shares what this one knows."""
        teller = copy(self)
        teller.here = entity_id
        teller._is_secret_page = bool(entity_id) and self.marks.is_secret_entity(entity_id)
        return teller

    def is_secret(self, held: FactInView) -> bool:
        """A secret entity's page says so once, rather than at each fact."""
        if self._is_secret_page and held.entity_id == self.here:
            return is_secret_fact(held.fact)
        return self.marks.is_secret(held)

    def is_secret_scene(self, event_id: str, scene: SeenScene) -> bool:
        if self._is_secret_page and event_id == self.here:
            return scene.secret
        return self.marks.is_secret_scene(event_id, scene)

    def entities(self, ids: Iterable[str]) -> list[SeenEntity]:
        return list(filter(None, map(self.entity, ids)))

    def link(self, entity_id: str) -> Span:
        return Span(one_line(self._name_of(entity_id) or ""), entity_id)

    def links(self, ids: Iterable[str]) -> list[Span]:
        return joined(([self.link(e)] for e in dict.fromkeys(ids) if self._name_of(e)), ", ")

    def game(self, source_id: str | None) -> Span | None:
        info = game_source(self.canon, source_id)
        return Span(one_line(info.title) or "Untitled", game=info.source_id) if info else None

    def in_game_order(self, source_ids: Collection[str]) -> list[str]:
        """Without reading every source, where the view has all that orders them."""
        canon = self.canon
        if len(source_ids) > 1 and canon.view.audience:
            return sorted(source_ids, key=canon.places.__getitem__)
        infos = filter(None, map(canon.source, sorted(source_ids)))
        return [info.source_id for info in sorted(infos, key=lambda info: info.story_order)]

    def in_order(self, facts: Sequence[FactInView]) -> list[FactInView]:
        """As the story told them. What no source told is background, and comes first."""
        cited = {held.fact.source_id or "" for held in facts}
        order = self.in_game_order([s for s in cited if self.canon.source(s)])
        places = {source_id: place for place, source_id in enumerate(order)}

        def told(held: FactInView) -> tuple[int, float]:
            fact = held.fact
            start = locator_start(fact.locator) if fact.locator else math.inf
            return places.get(fact.source_id or "", -1), start

        return sorted(facts, key=told)

    def value(self, attribute: Attribute) -> Span:
        return Span(one_line(attribute.text), attribute.entity_id)

    def text(self, text: str, linked: set[str]) -> list[Span]:
        """An entity is linked where it is first named, and joins `linked`."""
        if not text.isprintable() or "  " in text or text != text.strip():
            text = "\n".join(map(one_line, text.strip().splitlines()))
        spans, done = [], 0
        for start, end, target in self._mentions(text):
            if target not in linked and start >= done:
                linked.add(target)
                spans += [Span(text[done:start]), Span(text[start:end], target)]
                done = end
        return [*spans, Span(text[done:])]

    def is_past(self, held: FactInView) -> bool:
        if held.fact.former or not held.fact.sets:
            return held.fact.former
        holder = self.entity(held.entity_id)
        return holder is not None and is_overtaken(self.canon, holder, held.fact)

    def resting_on(self, spans: Sequence[Span], facts: Sequence[FactInView] = ()) -> Line:
        """A phrase that stands as the last of these facts left it."""
        labels = [SECRET] if facts and self.is_secret(facts[-1]) else []
        line = Line(spans, cites=[held for held in facts if _is_cited(held.fact)], labels=labels)
        if any(span.entity and self.marks.is_secret_entity(span.entity) for span in spans):
            line.labels = [SECRET]
        return line

    def fact(
        self, held: FactInView, linked: set[str], *, is_past: bool = False, until: bool = True
    ) -> Line:
        """With `until`, a former fact says which game ended it."""
        fact = held.fact
        spans = self.text(_wording(fact), linked)
        labels = [SECRET] if self.is_secret(held) else []
        if is_past or fact.former:
            labels.append(FORMERLY)
        if not fact.is_believed:
            labels.append(fact.status)
        cites = [held] if _is_cited(fact) else ()
        unnamed = self._link_concerned(held, spans, linked)
        return Line(spans, held, cites, labels, self._aside(fact, unnamed, until))

    def _link_concerned(self, held: FactInView, spans: list[Span], linked: set[str]) -> list[str]:
        """Links those that a fact is known to concern in any letter case, as in "the party".

        Returns those that it does not name, but that a reader needs: whose fact it is, and any
        that a person tied it to by hand.
        """
        fact, unnamed = held.fact, []
        references = [*fact.about, fact.relation.to] if fact.relation else fact.about
        for entity_id in (held.entity_id, *map(self._target, references)):
            if not entity_id or entity_id in linked:
                continue
            is_by_hand = entity_id in map(self._target, fact.about) and not self.game(
                fact.source_id
            )
            if _link_in(spans, self.link(entity_id)):
                linked.add(entity_id)
            elif entity_id == held.entity_id or is_by_hand:
                linked.add(entity_id)
                unnamed.append(entity_id)
        return unnamed

    def _aside(self, fact: SeenFact, unnamed: list[str], until: bool) -> list[Span]:
        parts = []
        if reason := _status_reason(fact):
            parts.append([Span(reason)])
        if knowers := fact.known_to and self.links(self.canon.targets(fact.known_to)):
            parts.append([Span("known to "), *knowers])
        if fact.former and until:
            games = (self.game(end.fact.source_id) for end in self.canon.ending(fact))
            parts += [[Span("until "), game] for game in games if game][:1]
        if see := unnamed and self.links(unnamed):
            parts.append([Span("see "), *see])
        return joined(parts, "; ") if parts else []

    def _runs(self, facts: Iterable[FactInView]) -> Iterator[list[FactInView]]:
        """Plain sentences run on. Whatever has a label stands alone, so that its reach is clear."""
        run: list[FactInView] = []
        size = 0
        for held in facts:
            fact = held.fact
            is_plain = fact.is_believed and not fact.former and fact.section != ACCOUNT
            runs_on = is_plain and self._is_prose(fact) and not self.is_secret(held)
            if run and (size > _PARAGRAPH or not runs_on):
                yield run
                run, size = [], 0
            run.append(held)
            size += len(fact.text) if runs_on else _PARAGRAPH + 1
        if run:
            yield run

    def _is_prose(self, fact: SeenFact) -> bool:
        """The points of an imported note were written as a list, and stay one."""
        if "\n" in fact.text or not _SENTENCE_END.search(fact.text):
            return False
        source = self.canon.source(fact.source_id)
        return not (source and source.is_imported)

    def paragraphs(self, facts: Iterable[FactInView]) -> Iterator[Block]:
        for run in self._runs(facts):
            linked, first = {self.here}, run[0].fact
            is_prose = self._is_prose(first) or first.section == ACCOUNT
            yield Block("paragraph" if is_prose else "item", [self.fact(h, linked) for h in run])

    def items(self, facts: Iterable[FactInView], known: str = "") -> Iterator[Block]:
        """`known` is a label that the section's title has given already."""
        for held in facts:
            line = self.fact(held, {self.here})
            line.labels = [label for label in line.labels if label != known]
            yield Block("item", [line])

    def entry(
        self, head: Line, facts: Sequence[FactInView], past: Sequence[FactInView] = ()
    ) -> Block:
        """`head`, then what there is to tell of it, with what is no longer so last.

        A head that is only a name is left out if the first fact opens with that name anyway.
        """
        named = {self.here, *(span.entity for span in head.spans if span.entity)}
        is_spare = bool(facts) and self._opens_with(facts[0], head)
        lines: list[Line] = []
        for run in self._runs(facts):
            linked = {self.here} if is_spare and not lines else set(named)
            told = [self.fact(held, linked) for held in run]
            told[0].is_apart = bool(lines)
            lines += told
        for held in past:
            lines.append(self.fact(held, set(named), is_past=True))
            lines[-1].is_apart = len(lines) > 1
        for line in lines if head.labels else ():
            line.labels = [label for label in line.labels if label not in head.labels]
        return Block("item", lines) if is_spare else Block("entry", [head, *lines])

    def _opens_with(self, held: FactInView, head: Line) -> bool:
        if head.spans[1:] or head.labels or head.aside or head.cites:
            return False
        [name], fact = head.spans, held.fact
        spans = self.text(_wording(fact), {self.here})
        if held.entity_id == name.entity and all(span.entity != name.entity for span in spans):
            _link_in(spans, name)  # as `fact` will, for "the party"
        is_first = spans[0].text in ("", "The ") and [s.entity for s in spans[1:2]] == [name.entity]
        return is_first and not fact.former

    def scene(self, event: SeenEntity, scene: SeenScene, throughout: Collection[str] = ()) -> Block:
        """Those in `throughout` are named elsewhere on the page."""
        labels = [SECRET] if self.is_secret_scene(event.id, scene) else []
        name = Span(one_line(scene.name), is_strong=True)
        lines = [Line([name], labels=labels, place=scene.citation)]
        if event.id != self.here:
            lines[0].aside = [self.link(event.id)]
        summary = one_line(scene.summary or "")
        is_in_account = event.id == self.here and any(
            summary in one_line(f.text) for f in event.account
        )
        if summary and not is_in_account:
            lines.append(Line(self.text(scene.summary or "", {self.here}), is_apart=True))
        present = [e for e in self.canon.targets(scene.present) if e not in throughout]
        people = {"With: ": present, "Mentioned: ": self.canon.targets(scene.mentioned)}
        listed = ([Span(label), *self.links(ids)] for label, ids in people.items() if ids)
        if spans := joined(listed, " · "):
            lines.append(Line((), aside=spans, is_apart=True))
        return Block("scene", lines)


def _link_in(spans: list[Span], link: Span) -> bool:
    """Turns the first plain words that spell its name into a link, if there are any."""
    name = rf"(?i)(?<!\w){re.escape(link.text)}(?!\w)"
    for at, (text, entity, _, _) in enumerate(spans):
        may_hold = link.text and not entity and link.text.lower() in text.lower()
        if may_hold and (found := re.search(name, text)):
            before, after = Span(text[: found.start()]), Span(text[found.end() :])
            spans[at : at + 1] = before, link._replace(text=found[0]), after
            return True
    return False


def _is_cited(fact: SeenFact) -> bool:
    return bool(fact.source_id or fact.raw_transcript_span or fact.also_cited)


def _wording(fact: SeenFact) -> str:
    """A relation that was added with no words of its own has an arrow for its text."""
    relation = fact.relation
    if not relation or not (names := relation.names_in(fact.text)):
        return fact.text
    status = "" if relation.status == "active" else f", {relation.status}"
    reason = f" ({relation.reason})" if relation.reason else ""
    return f"{names[0]}: {phrase(relation.type, outgoing=True)} {names[1]}{status}{reason}"


def _status_reason(fact: SeenFact) -> str:
    """Nothing for a fact that was only superseded, whose reason is that of its old status."""
    if fact.is_believed or (
        fact.status == DISPROVEN and fact.status_before and not fact.status_since
    ):
        return ""
    return one_line(fact.status_reason or "").rstrip(".")
