"""Puts search's hits in their last order: by score, but the present before the past."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

from auto_lorebook.recall.documents import Hit, fact_hit
from auto_lorebook.recall.query import Query
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import lateness
from auto_lorebook.wiki.view.seen import FactInView

# What is left of a former fact's score.
FORMER = 0.8
OF_NOW = ("still", "now", "currently", "anymore")
_ASKS_OF_NOW = re.compile(rf"\b(?:{'|'.join(OF_NOW)}|where (?:is|are|s))\b")
_LONGEST_CHAIN = 50

Scored = tuple[float, Hit]


def present_before_past(canon: Canon, query: Query, scored: list[Scored], limit: int) -> list[Hit]:
    """What overtook a fact takes that fact's score, though it may share no word with the query."""
    asks_of_now = bool(_ASKS_OF_NOW.search(query.text))
    best: dict[object, Scored] = {}

    def place(score: float, hit: Hit) -> None:
        key = (hit.entity_id, hit.fact.id) if hit.fact else id(hit)
        if key not in best or score > best[key][0]:
            best[key] = score, hit

    for score, hit in sorted(scored, key=lambda pair: -pair[0])[: _LONGEST_CHAIN + 2 * limit]:
        held = FactInView(hit.entity_id, hit.fact) if hit.entity_id and hit.fact else None
        heirs = list(_heirs(canon, held, asks_of_now)) if held else []
        for heir in heirs:
            newer = replace(fact_hit(canon, heir), evidence=hit.evidence, likeness=hit.likeness)
            place(score * (FORMER**0.5 if heir.fact.former else 1), newer)
        place(score * FORMER if heirs else score, hit)
    ranked = sorted(best.values(), key=lambda pair: -pair[0])
    ties = groupby(ranked, key=lambda pair: round(pair[0], 9))
    return list(islice((h for _, tie in ties for h in _later_first(canon, [*tie])), limit))


def _heirs(canon: Canon, held: FactInView, asks_of_now: bool) -> Iterator[FactInView]:
    """The facts that ended it, and so on to the present; and those that set its attributes anew."""
    waiting, seen = [held.fact], {held.fact.id}
    while waiting and len(seen) < _LONGEST_CHAIN:
        fact = waiting.pop()
        for heir in canon.ending(fact) if fact.former else ():
            if heir.fact.id not in seen:
                seen.add(heir.fact.id)
                waiting.append(heir.fact)
                yield heir
    if asks_of_now and held.fact.sets and (entity := canon.entity(held.entity_id)):
        for name in held.fact.sets.keys() & entity.now.keys():
            if (giver := entity.now[name].fact) and giver.id not in seen:
                yield FactInView(entity.id, giver)


def _later_first(canon: Canon, tie: list[Scored]) -> list[Hit]:
    hits = [hit for _, hit in tie]
    if len(hits) > 1:
        hits.sort(key=lambda hit: lateness(canon, hit.fact) if hit.fact else (-1, 0), reverse=True)
    return hits
