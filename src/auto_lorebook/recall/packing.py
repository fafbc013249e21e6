"""Fits chosen entities into a budget: a first fact for each, then more in turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from auto_lorebook.lore.entity import SECRET_LABEL, STATUS_LABELS, tier
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.wording import gist, key_words, tokens
from auto_lorebook.recall.choosing import Choice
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
    lines = (f"## {title}", entity.summary, *now_lines(canon, entity))
    return [printable(one_line(line)) for line in lines if line]


class _Piece(NamedTuple):
    """A fact, or a paragraph of notes."""

    text: str
    line: str
    is_shared: bool  # it may stand under another entity too


def _piece(fact: SeenFact) -> _Piece:
    line = printable("- " + "\n  ".join(filter(str.strip, labelled(fact).splitlines())))
    return _Piece(fact.text, line, bool(fact.about or fact.relation or fact.claim_group_id))


def _pieces(choice: Choice, talk: set[str]) -> list[_Piece]:
    """Notes come after the facts that hold, unless they have more of what is being said."""
    facts, notes = _facts(choice, talk), choice.canon.notes(choice.entity.id)
    pieces = list(map(_piece, facts))
    if not notes:
        return pieces
    topic = talk - key_words(" ".join(choice.entity.names))

    def shared(piece: _Piece) -> int:
        return len(key_words(piece.text) & topic)

    written = [
        _Piece(text, printable(f"- {SECRET_LABEL if secret else ''}{text}"), False)
        for text, secret in notes.paragraphs
    ]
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
    """What still holds first, by relevance. What is disproven would only mislead a model."""
    entity, canon = choice.entity, choice.canon
    enabled = (
        held
        for held in canon.about(entity.id)
        if (e := canon.entity(held.entity_id)) and e.activation.enabled and e.visibility != "hidden"
    )
    facts = [f for f in (*entity.facts, *(fact for _, fact in enabled)) if f.status != "disproven"]
    name = key_words(" ".join(entity.names))

    def own_relevance(fact: SeenFact) -> float:
        shared = len((key_words(fact.text) - name) & talk)
        shared -= fact.status in STATUS_LABELS  # what is sure comes before a rumour
        return shared + 3 * choice.near.get(fact.id, 0) + 0.5 * bool(talk and fact.relation)

    # What ended a fact is as much to the point as that fact, though it may share no word with it.
    ended = {fact.id: own_relevance(fact) for fact in facts if fact.former}

    def relevance(fact: SeenFact) -> float:
        return max([own_relevance(fact), *(ended[old] for old in fact.ends if old in ended)])

    return sorted(present_first(canon, facts), key=lambda fact: (fact.former, -relevance(fact)))


class Packer:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.used = 0
        self.dropped: list[ContextEntry] = []
        self._said: set[tuple[str, ...]] = set()

    def pack(self, choices: Sequence[tuple[str, Choice]], talk: str) -> list[ContextEntry]:
        """Takes them in order. With no `talk`, the result does not depend on the conversation."""
        topic = key_words(talk)
        placed: list[tuple[ContextEntry, list[_Piece]]] = []
        for nickname, choice in choices:
            entity = choice.entity
            reason, priority = "; ".join(choice.reasons), entity.activation.priority
            entry, queue = (
                ContextEntry(entity.name, entity.id, reason, nickname, priority),
                _pieces(choice, topic),
            )
            twin = next(
                (e for e, _ in placed if e.entity == entity.name and e.wiki != nickname), None
            )
            if twin:
                next(rest for e, rest in placed if e is twin).extend(queue)
            elif self._open(entry, _opening(choice), queue):
                placed.append((entry, queue))
        while any(queue for _, queue in placed):
            for entry, queue in placed:
                if queue and not self._extend(entry, queue.pop(0)):
                    entry.left_out += 1
        return [entry for entry, _ in placed]

    def _key(self, entry: ContextEntry, piece: _Piece) -> tuple[str, ...]:
        """A short line such as "He is tall" under two entities is two facts."""
        is_shared = piece.is_shared or len(piece.text) > 80
        return gist(piece.text if is_shared else f"{entry.entity} {piece.text}")

    def _open(self, entry: ContextEntry, opening: list[str], queue: list[_Piece]) -> bool:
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
        entry.lines.append(piece.line)
        self.used += cost
        self._said.add(key)
        return True
