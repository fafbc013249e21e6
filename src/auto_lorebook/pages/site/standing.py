"""How things stand, for the home page: the view's brief, with every name a link."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from auto_lorebook.lore.attributes import HOLDER, LOCATION, STATE
from auto_lorebook.lore.entity import FORMER_LABEL, SECRET_LABEL, STATUS_LABELS
from auto_lorebook.lore.names import words
from auto_lorebook.lore.wording import counted
from auto_lorebook.pages.outline.model import FORMERLY, SECRET, Block, Line, Span
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.pages.site.catalogue import Catalogue, Tile, shortened
from auto_lorebook.story.brief import Brief, Change, brief
from auto_lorebook.story.party import Party
from auto_lorebook.story.threads import Thread
from auto_lorebook.wiki.view.labels import labelled
from auto_lorebook.wiki.view.seen import Attribute, FactInView

_WORDS = 250  # of the recap
_SENTENCE = 240  # characters
_LABELS = {SECRET: SECRET_LABEL, FORMERLY: FORMER_LABEL, **STATUS_LABELS}


@dataclass(frozen=True)
class Row:
    head: Line
    lines: list[Line]


@dataclass(frozen=True)
class Standing:
    """Whatever the view lacks is empty."""

    game: Tile | None
    last_time: list[Block]
    news: dict[str, list[Row]]  # by title; a row's line is a sentence
    people: dict[str, list[Row]]  # by title; its lines are names


def standing(catalogue: Catalogue, teller: Teller) -> Standing:
    found, writer = brief(catalogue.canon), _Writer(teller)
    game = catalogue.game_cards.get(found.game.source_id) if found.game else None
    live_first = sorted(found.threads, key=lambda thread: thread.quiet or 0)
    news = {
        "Open threads": list(map(writer.thread, live_first)),
        "Recent changes": [writer.change(change, found) for change in found.changes],
    }
    people = {
        "The party": writer.party(found.party) if found.party else [],
        "At hand": writer.at_hand(found),
    }
    return Standing(
        game,
        list(writer.last_time(found)),
        {title: rows for title, rows in news.items() if rows},
        {title: rows for title, rows in people.items() if rows},
    )


class _Writer:
    def __init__(self, teller: Teller) -> None:
        self._teller = teller

    def _sentence(self, text: str, linked: set[str]) -> Line:
        """The brief spells its labels out before the text, and a page draws them."""
        labels = []
        for label, spelt in _LABELS.items():
            if text.startswith(spelt):
                labels.append(label)
                text = text.removeprefix(spelt)
        line = self._teller.resting_on(self._teller.text(text, linked))
        line.labels = list(dict.fromkeys([*line.labels, *labels]))
        return line

    def _name(self, entity_id: str, *notes: str | None) -> Line:
        line = self._teller.resting_on([self._teller.link(entity_id)])
        line.aside = [Span(said)] if (said := ", ".join(filter(None, notes))) else []
        return line

    def _marked(self, line: Line, holder: str, attribute: Attribute | None) -> Line:
        """Labels a line that rests on a secret value."""
        if attribute:
            facts = [FactInView(holder, attribute.fact)] if attribute.fact else []
            value = self._teller.resting_on([self._teller.value(attribute)], facts)
            line.labels = line.labels or value.labels
        return line

    def last_time(self, found: Brief) -> Iterator[Block]:
        if found.last_time:
            told, linked = found.last_time.within(_WORDS), set[str]()
            for text in told.paragraphs:
                yield Block("item" if told.is_list else "paragraph", [self._sentence(text, linked)])

    def thread(self, thread: Thread) -> Row:
        entity, step = thread.entity, thread.step
        quiet = f"quiet for {counted(thread.quiet, 'game')}" if thread.quiet else None
        latest = labelled(step) if step and words(step.text) != words(entity.name) else ""
        return self._told(self._name(entity.id, thread.kind, quiet), latest, entity.id)

    def change(self, change: Change, found: Brief) -> Row:
        is_earlier = change.source and change.source != found.game
        when = f"in {change.source.title}" if change.source and is_earlier else None
        head = self._name(change.entity_id, change.word, when)
        return self._told(head, change.text, change.entity_id)

    def _told(self, head: Line, text: str, entity_id: str) -> Row:
        return Row(head, [self._sentence(shortened(text, _SENTENCE), {entity_id})] if text else [])

    def party(self, party: Party) -> list[Row]:
        def noted(entity_id: str, attribute: Attribute | None, wording: str = "{}") -> Line:
            is_said = attribute and attribute.entity_id != party.faction.id
            note = wording.format(attribute.text) if attribute and is_said else None
            return self._marked(self._name(entity_id, note), entity_id, attribute)

        outer = ([Span("in "), self._teller.link(place.id)] for place in party.within)
        where = list(map(self._teller.resting_on, outer))
        if party.location:
            place = Line([self._teller.value(party.location)])
            where.insert(0, self._marked(place, party.faction.id, party.location))
        members = [noted(m.id, party.elsewhere.get(m.id), "last at {}") for m in party.members]
        is_named = words(party.faction.name)[-1:] != ["party"]
        return _rows(
            [
                (self._name(party.faction.id) if is_named else "Who", members),
                ("Not with them", [noted(m.id, m.now[STATE]) for m in party.absent]),
                ("Where", where),
                ("Holding", [noted(thing.id, thing.now[HOLDER]) for thing in party.holdings]),
            ]
        )

    def at_hand(self, found: Brief) -> list[Row]:
        places = [
            (
                self._name(place.id),
                [self._marked(self._name(p.id), p.id, p.now.get(LOCATION)) for p in people],
            )
            for place, people in found.at_hand
        ]
        return _rows([*places, ("Seen last time", [self._name(who) for who in found.met])])


def _rows(rows: Iterable[tuple[Line | str, list[Line]]]) -> list[Row]:
    return [
        Row(Line([Span(head)]) if isinstance(head, str) else head, lines)
        for head, lines in rows
        if lines
    ]
