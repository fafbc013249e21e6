"""What a brief says, as rows of names and sentences. The sheet and the site only lay that out."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from auto_lorebook.lore.attributes import HOLDER, LOCATION, OPEN, STATE
from auto_lorebook.lore.entity import MAJOR
from auto_lorebook.lore.names import words
from auto_lorebook.lore.wording import counted
from auto_lorebook.story.brief import Brief, RecentChange
from auto_lorebook.story.party import Party
from auto_lorebook.story.threads import Thread
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import is_secret_value, labelled
from auto_lorebook.wiki.view.seen import Attribute, SeenEntity

T = TypeVar("T")

PARTY, NEARBY, MET = "The party", "Who is nearby", "Who came up last time"
THREADS, CHANGES = "Open threads", "What changed"

_NEAREST = 3  # places that are listed however little room there is
_HEAD_START = 3  # games that a major thread may lie quiet, and still come before a minor one


class Name(NamedTuple):
    text: str
    entity_id: str | None = None
    note: str = ""  # follows it in brackets
    basis: tuple[str, Attribute] | None = None  # whose attribute puts it here; that may be secret
    lead: str = ""  # stands before it


class Sentence(NamedTuple):
    text: str  # with its labels spelt out
    lead: str = ""


class Row(NamedTuple):
    head: Name | None
    names: Sequence[Name] = ()
    sentences: Sequence[Sentence] = ()


def brief_rows(canon: Canon, brief: Brief, most: int | None = None) -> dict[str, list[Row]]:
    """By title. After the `most` rows of a list that matter most, the rest are only named."""
    places = brief.at_hand[: None if most is None else max(most, _NEAREST)]
    parts = {
        PARTY: party_rows(brief.party) if brief.party else [],
        THREADS: _thread_rows(brief.threads, most),
        CHANGES: _change_rows(brief, most),
        NEARBY: [Row(_name(place), [_local(canon, p) for p in people]) for place, people in places],
        MET: _met_rows(canon, brief, most),
    }
    return {title: rows for title, rows in parts.items() if rows}


def _parted(things: list[T], most: int | None) -> tuple[list[T], list[T]]:
    """Those that get a row each, and the rest. One is not worth leaving over."""
    return (
        (things, []) if most is None or len(things) <= most + 1 else (things[:most], things[most:])
    )


def _and(rows: list[Row], title: str, rest: list[Name]) -> list[Row]:
    return [*rows, Row(Name(title) if rows else None, rest)] if rest else rows


def _name(entity: SeenEntity, *notes: str | None) -> Name:
    return Name(entity.name, entity.id, ", ".join(filter(None, notes)))


def _by(attribute: str, entity: SeenEntity, wording: str = "") -> Name:
    """A name that is listed because of one of its attributes, whose value fills `wording`."""
    value = entity.now[attribute]
    return Name(entity.name, entity.id, wording.format(value.text), (entity.id, value))


def party_rows(party: Party) -> list[Row]:
    def member(who: SeenEntity) -> Name:
        return _by(LOCATION, who, "last known at {}") if who.id in party.elsewhere else _name(who)

    def held(thing: SeenEntity) -> Name:
        is_shared = thing.now[HOLDER].entity_id == party.faction.id
        return _by(HOLDER, thing, "" if is_shared else "with {}")

    where = [Name(place.name, place.id, lead="in ") for place in party.within]
    if here := party.location:
        where.insert(0, Name(here.text, here.entity_id, basis=(party.faction.id, here)))
    is_named = words(party.faction.name)[-1:] != ["party"]
    rows = [
        Row(_name(party.faction) if is_named else Name("Who"), list(map(member, party.members))),
        Row(Name("Not with them"), [_by(STATE, who, "{}") for who in party.absent]),
        Row(Name("Where"), where),
        Row(Name("Notable items"), list(map(held, party.holdings))),
    ]
    return [row for row in rows if row.names]


def _thread_rows(threads: list[Thread], most: int | None) -> list[Row]:
    first, rest = _parted(sorted(threads, key=_staleness), most)
    return _and(list(map(thread_row, first)), "Also open", [_name(t.entity) for t in rest])


def _staleness(thread: Thread) -> tuple[int, bool]:
    is_major = any(fact.importance == MAJOR for fact in thread.entity.facts)
    return (thread.quiet or 0) - _HEAD_START * is_major, thread.kind != "quest"


def thread_row(thread: Thread) -> Row:
    """What it is about, and then where it has got to."""
    entity, first, last = thread.entity, thread.opening, thread.step
    is_open = thread.progress == OPEN
    quiet = f"quiet for {counted(thread.quiet, 'game')}" if thread.quiet and is_open else None
    said = [Sentence(labelled(first))] if first and words(first.text) != words(entity.name) else []
    if entity.summary:
        said, first = [Sentence(entity.summary)], None
    if last and last is not first and words(last.text) != words(entity.summary or entity.name):
        said.append(Sentence(labelled(last), "Latest: " if said else ""))
    return Row(_name(entity, thread.kind, None if is_open else thread.progress, quiet), (), said)


def _change_rows(brief: Brief, most: int | None) -> list[Row]:
    """Those of the last game in full. The fates of the game before are only a reminder."""

    def name(change: RecentChange) -> Name:
        return Name(change.entity, change.entity_id, change.word, change.basis)

    earlier = [c for c in brief.changes if c.source and c.source != brief.game]
    first, rest = _parted([c for c in brief.changes if c not in earlier], most)
    rows = [Row(name(c), (), [Sentence(c.text)] if c.text else []) for c in first]
    rows = _and(rows, "Also changed", list(map(name, rest)))
    fates = [name(change) for change in earlier if change.word]
    return [*rows, Row(Name("In the game before"), fates)] if fates else rows


def _role(who: SeenEntity) -> str | None:
    return next((name for name in ("occupation", "role", "title") if name in who.now), None)


def _local(canon: Canon, who: SeenEntity) -> Name:
    """Its note says who they are, unless that is a secret: its mark is for where they are."""
    role = _role(who)
    note = who.now[role].text if role and not is_secret_value(canon, who.now[role]) else ""
    return (_by(LOCATION, who) if LOCATION in who.now else _name(who))._replace(note=note)


def _met_rows(canon: Canon, brief: Brief, most: int | None) -> list[Row]:
    """Each with a reminder of who they are, where the wiki has one."""
    rows = {}
    for who in canon.entities([*brief.met][:most]):
        if who.summary:
            rows[who.id] = Row(_name(who), (), [Sentence(who.summary)])
        elif role := _role(who):
            rows[who.id] = Row(_by(role, who, "{}"))
    others = [Name(name, who) for who, name in brief.met.items() if who not in rows]
    return _and(list(rows.values()), "Also", others)
