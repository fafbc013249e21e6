"""Fits chosen entities into a budget: a first fact for each, then what search found, then more."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from auto_lorebook.lore.entity import SECRET_LABEL, STATUS_LABELS, tier
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.wording import gist, key_words, tokens
from auto_lorebook.recall.choosing import Choice, is_usable
from auto_lorebook.recall.documents import Hit
from auto_lorebook.wiki.view.labels import heading, labelled, now_lines, present_first
from auto_lorebook.wiki.view.seen import SeenFact


@dataclass
class ContextEntry:
    entity: str
    id: str
    reason: str
    wiki: str = ""
    priority: int = 0
    lines: list[str] = field(default_factory=list)
    left_out: int = 0  # facts and paragraphs of notes that there was no room for
    past: int = 0  # how many of its last lines are no longer true

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    @property
    def tokens(self) -> int:
        return tokens(f"{self.text}\n") if self.lines else 0

    def as_json(self) -> dict[str, Any]:
        named = {"entity": self.entity, "id": self.id, "wiki": self.wiki, "reason": self.reason}
        return named | {
            "tokens": self.tokens,
            "tier": tier(self.priority),
            "facts_left_out": self.left_out,
        }


def _opening(choice: Choice) -> list[str]:
    canon, entity = choice.canon, choice.entity
    title = heading(canon, entity, str(entity.date) if entity.date else None, entity.names[1:])
    is_brief = choice.is_partial and all(hit.kind != "entity" for _, hit in choice.found)
    lines = (f"## {title}", None if is_brief else entity.summary, *now_lines(canon, entity))
    return [printable(one_line(line)) for line in lines if line]


class _Piece(NamedTuple):
    """A fact, or a paragraph of notes."""

    text: str
    line: str
    is_shared: bool  # it may stand under another entity too
    is_former: bool = False


def _piece(fact: SeenFact) -> _Piece:
    line = printable("- " + "\n  ".join(filter(str.strip, labelled(fact).splitlines())))
    is_shared = bool(fact.about or fact.relation or fact.claim_group_id)
    return _Piece(fact.text, line, is_shared, fact.former)


def _written(text: str, is_secret: bool) -> _Piece:
    return _Piece(text, printable(f"- {SECRET_LABEL if is_secret else ''}{one_line(text)}"), False)


def _found_piece(hit: Hit) -> _Piece | None:
    if hit.kind == "entity":
        return None
    return _piece(hit.fact) if hit.fact else _written(hit.text, hit.is_secret)


def _pieces(choice: Choice, talk: set[str]) -> list[_Piece]:
    """Notes come after the facts that hold, unless they have more of what is being said."""
    facts, notes = _facts(choice, talk), choice.canon.notes(choice.entity.id)
    pieces = list(map(_piece, facts))
    if not notes:
        return pieces
    topic = talk - key_words(" ".join(choice.entity.names))

    def shared(piece: _Piece) -> int:
        return len(key_words(piece.text) & topic)

    written = [_written(text, secret) for text, secret in notes.paragraphs]
    holding = sum(not fact.former for fact in facts)
    to_the_point = sum(map(bool, map(shared, pieces[:holding])))
    best = max(map(shared, pieces[:holding]), default=0)
    wanted = sorted(filter(shared, written), key=lambda piece: -shared(piece))
    return [
        *(piece for piece in wanted if shared(piece) > best),
        *pieces[:to_the_point],
        *(piece for piece in wanted if shared(piece) <= best),
        *pieces[to_the_point:holding],
        *(piece for piece in written if not shared(piece)),
        *pieces[holding:],
    ]


def _facts(choice: Choice, talk: set[str]) -> list[SeenFact]:
    """What still holds first, by relevance."""
    entity, canon = choice.entity, choice.canon
    enabled = (
        held
        for held in canon.about(entity.id)
        if (e := canon.entity(held.entity_id)) and e.activation.enabled and e.visibility != "hidden"
    )
    facts = list(filter(is_usable, (*entity.facts, *(fact for _, fact in enabled))))
    name = key_words(" ".join(entity.names))

    def own_relevance(fact: SeenFact) -> float:
        shared = len((key_words(fact.text) - name) & talk)
        shared -= fact.status in STATUS_LABELS  # what is sure comes before a rumour
        return shared + 0.5 * bool(talk and fact.relation)

    # What ended a fact is as much to the point as that fact, though it may share no word with it.
    ended = {fact.id: own_relevance(fact) for fact in facts if fact.former}

    def relevance(fact: SeenFact) -> float:
        return max([own_relevance(fact), *(ended[old] for old in fact.ends if old in ended)])

    return sorted(present_first(canon, facts), key=lambda fact: (fact.former, -relevance(fact)))


@dataclass
class _Slot:
    choice: Choice
    entry: ContextEntry
    queue: list[_Piece]
    is_in: bool | None = None  # not yet tried


def _slot(nickname: str, choice: Choice, talk: set[str]) -> _Slot:
    entity, reason = choice.entity, "; ".join(choice.reasons)
    entry = ContextEntry(entity.name, entity.id, reason, nickname, entity.activation.priority)
    found = (_found_piece(hit) for _, hit in sorted(choice.found, key=lambda pair: pair[0]))
    pieces = [*filter(None, found), *([] if choice.is_partial else _pieces(choice, talk))]
    return _Slot(choice, entry, list({piece.text: piece for piece in pieces}.values()))


def _joined(slots: Sequence[_Slot]) -> list[_Slot]:
    """Namesakes from several wikis share one entry."""
    kept: list[_Slot] = []
    first: dict[str, _Slot] = {}
    for slot in slots:
        twin = first.setdefault(slot.entry.entity, slot)
        if twin.entry.wiki == slot.entry.wiki:
            kept.append(slot)
        else:
            twin.queue += slot.queue
    return kept


class Packer:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.used = 0
        self.dropped: list[ContextEntry] = []
        self._said: set[tuple[str, ...]] = set()

    def pack(
        self,
        choices: Sequence[tuple[str, Choice]],
        talk: str,
        passages: Sequence[tuple[str, Hit]] = (),
    ) -> list[ContextEntry]:
        """Takes them in order. With no `talk`, the result does not depend on the conversation."""
        topic = key_words(talk)
        slots = _joined([_slot(nickname, choice, topic) for nickname, choice in choices])
        called_for = [slot for slot in slots if slot.choice.is_called_for]
        for slot in called_for:
            self._open(slot)
        wanted = [(place, slot, hit) for slot in slots for place, hit in slot.choice.found]
        for _, slot, hit in sorted(wanted, key=lambda found: found[0]):
            if (
                self._open(slot)
                and (piece := _found_piece(hit))
                and self._extend(slot.entry, piece)
            ):
                slot.queue[:] = [other for other in slot.queue if other.text != piece.text]
        documents = list(filter(None, (self._passage(*passage) for passage in passages)))
        placed = list(filter(self._open, slots))
        for some in ([slot for slot in called_for if slot.is_in], placed):
            while any(slot.queue for slot in some):
                for slot in some:
                    if slot.queue and not self._extend(slot.entry, slot.queue.pop(0)):
                        slot.entry.left_out += 1
        return [*(slot.entry for slot in placed), *documents]

    def _passage(self, nickname: str, hit: Hit) -> ContextEntry | None:
        source_id = hit.passage.source_id if hit.passage else ""
        entry = ContextEntry(
            hit.source_title or source_id, f"sources/{source_id}", "search", nickname
        )
        lines = [f"## {hit.citation} (document)", *(f"> {line}" for line in hit.text.splitlines())]
        entry.lines = [printable(one_line(line)) for line in lines]
        if self.used + entry.tokens > self._budget:
            return None
        self.used += entry.tokens
        return entry

    def _key(self, entry: ContextEntry, piece: _Piece) -> tuple[str, ...]:
        """A short line such as "He is tall" under two entities is two facts."""
        is_shared = piece.is_shared or len(piece.text) > 80
        return gist(piece.text if is_shared else f"{entry.entity} {piece.text}")

    def _open(self, slot: _Slot) -> bool:
        """Gives an entity its heading and first fact, once, if there is room."""
        if slot.is_in is None:
            slot.is_in = self._fits(slot.entry, _opening(slot.choice), slot.queue)
        return slot.is_in

    def _fits(self, entry: ContextEntry, opening: list[str], queue: list[_Piece]) -> bool:
        queue[:] = [piece for piece in queue if self._key(entry, piece) not in self._said]
        entry.lines, room = opening, self._budget - self.used
        self.used += entry.tokens
        for piece in list(queue):
            if self._extend(entry, piece):
                queue.remove(piece)
                return True
        if self.used <= self._budget and (not queue or len(opening) > 1):
            return True
        self.used -= entry.tokens
        entry.lines = [*opening, *(piece.line for piece in queue[:1])]
        left = f"{room} of the budget of {self._budget} were left"
        entry.reason += f", but it needs {entry.tokens} tokens and {left}"
        entry.left_out = len(queue)
        self.dropped.append(entry)
        return False

    def _extend(self, entry: ContextEntry, piece: _Piece) -> bool:
        key, before = self._key(entry, piece), entry.tokens
        if key in self._said:
            return True
        cost = tokens(f"{entry.text}{piece.line}\n\n") - before
        if self.used + cost > self._budget:
            return False
        entry.lines.insert(len(entry.lines) - (0 if piece.is_former else entry.past), piece.line)
        entry.past += piece.is_former
        self.used += cost
        self._said.add(key)
        return True
