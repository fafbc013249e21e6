"""Fits chosen entities into a budget: a first fact for each, then more in turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from auto_lorebook.lore.entity import STATUS_LABELS, tier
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
    left_out: int = 0  # facts that there was no room for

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


def _line(fact: SeenFact) -> str:
    return printable("- " + "\n  ".join(filter(str.strip, labelled(fact).splitlines())))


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
        placed: list[tuple[ContextEntry, list[SeenFact]]] = []
        for nickname, choice in choices:
            entity = choice.entity
            reason, priority = "; ".join(choice.reasons), entity.activation.priority
            entry, queue = (
                ContextEntry(entity.name, entity.id, reason, nickname, priority),
                _facts(choice, topic),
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

    def _key(self, entry: ContextEntry, fact: SeenFact) -> tuple[str, ...]:
        """A short line such as "He is tall" under two entities is two facts."""
        is_shared = fact.about or fact.relation or fact.claim_group_id or len(fact.text) > 80
        return gist(fact.text if is_shared else f"{entry.entity} {fact.text}")

    def _open(self, entry: ContextEntry, opening: list[str], queue: list[SeenFact]) -> bool:
        queue[:] = [fact for fact in queue if self._key(entry, fact) not in self._said]
        entry.lines, room = opening, self._budget - self.used
        self.used += entry.tokens
        for fact in list(queue):
            if self._extend(entry, fact):
                queue.remove(fact)
                return True
        if self.used <= self._budget and (not queue or len(opening) > 1):
            return True
        self.used -= entry.tokens
        entry.lines = [*opening, *map(_line, queue[:1])]
        left = f"{room} of the budget of {self._budget} were left"
        entry.reason += f", but it needs {entry.tokens} tokens and {left}"
        entry.left_out = len(queue)
        self.dropped.append(entry)
        return False

    def _extend(self, entry: ContextEntry, fact: SeenFact) -> bool:
        key, before = self._key(entry, fact), entry.tokens
        if key in self._said:
            return True
        cost = tokens(f"{entry.text}{_line(fact)}\n\n") - before
        if self.used + cost > self._budget:
            return False
        entry.lines.append(_line(fact))
        self.used += cost
        self._said.add(key)
        return True
