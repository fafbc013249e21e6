"""A brief or a recap as lines to read, and as Markdown that also suits Discord."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from auto_lorebook.lore.attributes import HOLDER, LOCATION, STATE
from auto_lorebook.lore.entity import SECRET_LABEL
from auto_lorebook.lore.markdown import escape_piece, escape_start
from auto_lorebook.lore.names import words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import is_secret_entity
from auto_lorebook.lore.wording import counted, shortened
from auto_lorebook.story.brief import Brief, Change
from auto_lorebook.story.party import Party
from auto_lorebook.story.telling import Telling
from auto_lorebook.story.threads import Thread
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import is_secret_value, labelled
from auto_lorebook.wiki.view.seen import Attribute, SeenEntity

DISCORD = 2000  # characters in one message

_PING = re.compile(r"@(?=everyone|here|[!&]?\d{17})")


class Line(NamedTuple):
    kind: Literal["title", "heading", "paragraph", "item"]
    text: str
    lead: str = ""  # stands before the text, in bold


class Room(NamedTuple):
    """How much a sheet may hold."""

    words: int = 250  # of the recap
    items: int = 12  # of any one list
    sentence: int = 160  # characters of a fact; 0 leaves facts out


_ROOMS = [
    Room(),
    Room(150, 10, 110),
    Room(110, 8, 90),
    Room(110, 10, 0),
    Room(80, 6, 0),
    Room(40, 3, 0),
]


def markdown(lines: Sequence[Line]) -> str:
    blocks = []
    for before, line in zip([None, *lines], lines, strict=False):
        lead = f"**{escape_piece(one_line(line.lead))}**" if line.lead else ""
        text = escape_piece(re.sub(r"\s+", " ", line.text))
        mark = {"title": "# ", "heading": "## ", "item": "- "}.get(line.kind, "")
        is_tight = before is None or before.kind == line.kind == "item"
        blocks.append(("" if is_tight else "\n") + mark + escape_start(lead + text))
    return "\n".join(blocks)


def for_discord(lines: Sequence[Line]) -> str:
    """A fact that says "@everyone" must not call everyone."""
    return _PING.sub("@\u200b", markdown(lines))


def fits_discord(lines: Sequence[Line]) -> bool:
    """An emoji counts twice there, and a copied message ends in a line break."""
    return len(for_discord(lines).encode("utf-16-le", "replace")) // 2 < DISCORD


def told_lines(told: Telling) -> list[Line]:
    return [Line("item" if told.is_list else "paragraph", text) for text in told.paragraphs]


def discord_sheet(canon: Canon, brief: Brief) -> list[Line]:
    """As much as fits one message."""
    for room in _ROOMS:
        if fits_discord(lines := sheet(canon, brief, room)):
            break
    while not fits_discord(lines):  # only names of great length come to this
        lines.pop()
    return lines


def sheet(canon: Canon, brief: Brief, room: Room = _ROOMS[0]) -> list[Line]:
    game, writer = brief.game, _Writer(canon, room)
    last_time = ", ".join(filter(None, [game.title, game.session_date])) if game else ""
    told = told_lines(brief.last_time.within(room.words)) if brief.last_time else []
    sections = {
        f"Last time: {last_time}": told,
        "The party": writer.party(brief.party) if brief.party else [],
        "Open threads": writer.threads(brief.threads),
        "At hand" if brief.at_hand else "Who figured last time": writer.people(brief),
        "Recent changes": writer.items([writer.change(c, brief) for c in brief.changes]),
    }
    title = f"{brief.setting}: how things stand" if brief.setting else "How things stand"
    lines = [Line("title", title)]
    for heading, body in sections.items():
        lines += [Line("heading", heading), *body] if body else []
    return lines if lines[1:] else [*lines, Line("paragraph", "Nothing is known yet.")]


def party_lines(canon: Canon, party: Party) -> list[Line]:
    return _Writer(canon, Room(items=100)).party(party)


class _Writer:
    def __init__(self, canon: Canon, room: Room) -> None:
        self._canon, self._room = canon, room

    def _name(self, entity: SeenEntity, *notes: str | None) -> str:
        said = ", ".join(filter(None, [*notes, "secret" if is_secret_entity(entity) else None]))
        return f"{entity.name} ({said})" if said else entity.name

    def _value(self, attribute: Attribute) -> str:
        return f"{attribute.text}, in secret" if self._is_secret(attribute) else attribute.text

    def _is_secret(self, attribute: Attribute) -> bool:
        return is_secret_value(self._canon, attribute)

    def _listed(self, names: Sequence[str]) -> str:
        most = self._room.items
        rest = f" and {len(names) - most:,} more" if names[most:] else ""
        return ", ".join(names[:most]) + rest

    def _sentence(self, text: str) -> str:
        return f": {shortened(text, self._room.sentence)}" if text and self._room.sentence else ""

    def items(self, lines: list[Line]) -> list[Line]:
        most = self._room.items
        rest = [Line("item", f"… and {len(lines) - most:,} more")] if lines[most:] else []
        return [*lines[:most], *rest]

    def party(self, party: Party) -> list[Line]:
        def away(member: SeenEntity) -> str | None:
            place = party.elsewhere.get(member.id)
            return f"last known at {self._value(place)}" if place else None

        def holder(thing: SeenEntity) -> str | None:
            held = thing.now[HOLDER]
            if held.entity_id == party.faction.id:
                return "in secret" if self._is_secret(held) else None
            return self._value(held)

        where = [party.location.text] if party.location else []
        hidden = " (secret)" if party.location and self._is_secret(party.location) else ""
        is_named = words(party.faction.name)[-1:] != ["party"]
        absent = [self._name(m, self._value(m.now[STATE])) for m in party.absent]
        rows = {
            party.faction.name if is_named else "Who": ", ".join(
                self._name(member, away(member)) for member in party.members
            ),
            "Not with them": self._listed(absent),
            "Where": ", in ".join([*where, *map(self._name, party.within)]) + hidden,
            "Holding": self._listed([self._name(t, holder(t)) for t in party.holdings]),
        }
        return [Line("item", f": {text}", lead) for lead, text in rows.items() if text]

    def threads(self, threads: list[Thread]) -> list[Line]:
        """Too many lose their middle: the forgotten and the live ones both matter."""
        lines, most = list(map(self._thread, threads)), self._room.items
        if len(lines) <= most + 1:
            return lines
        gap = Line("item", f"… {len(lines) - most:,} more")
        return [*lines[: most // 3], gap, *lines[most // 3 - most :]]

    def _thread(self, thread: Thread) -> Line:
        entity, step = thread.entity, thread.step
        quiet = f"quiet for {counted(thread.quiet, 'game')}" if thread.quiet else None
        notes = self._name(entity, thread.kind, quiet).removeprefix(entity.name)
        says_more = step and words(step.text) != words(entity.name)
        latest = self._sentence(labelled(step)) if step and says_more else ""
        return Line("item", notes + latest, entity.name)

    def people(self, brief: Brief) -> list[Line]:
        lines = self.items(
            [
                Line(
                    "item", f": {self._listed(list(map(self._person, people)))}", self._name(place)
                )
                for place, people in brief.at_hand
            ]
        )
        met = self._listed(list(brief.met.values()))
        if met and lines:
            return [*lines, Line("item", f": {met}", "Also seen last time")]
        return [Line("paragraph", met)] if met else lines

    def _person(self, who: SeenEntity) -> str:
        place = who.now.get(LOCATION)
        is_hiding = place and self._is_secret(place) and not is_secret_entity(who)
        role = who.now.get("occupation") or who.now.get("role") or who.now.get("title")
        known_as = shortened(self._value(role), 40) if role and self._room.sentence else None
        return self._name(who, known_as, "there in secret" if is_hiding else None)

    def change(self, change: Change, brief: Brief) -> Line:
        is_earlier = change.source and change.source != brief.game
        when = shortened(change.source.title, 30) if change.source and is_earlier else None
        if not (change.word or self._room.sentence):  # its sentence is all that it has to say
            return Line("item", f": {shortened(change.text, 80)}", change.entity)
        notes = ", ".join(filter(None, [change.word, when and f"in {when}"]))
        is_marked = change.text.startswith(SECRET_LABEL) and not self._room.sentence
        told = ": secret" if is_marked else self._sentence(change.text)
        return Line("item", f" ({notes}){told}" if notes else told, change.entity)


def gaps(brief: Brief) -> Iterator[str]:
    """How its owner can fill what a brief lacks."""
    if not brief.game:
        yield "For last time, take a game in with `auto-lorebook run FILE`."
    if not brief.party or not (brief.party.members or brief.party.absent):
        yield "Say who is in the party with `auto-lorebook party add NAME`."
    if not brief.party or not brief.party.location:
        yield "Say where they are with `auto-lorebook party at PLACE`."
    if not brief.threads:
        yield "Note a quest, promise, debt or mystery with `auto-lorebook threads add NAME`."
