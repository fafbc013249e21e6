"""Suggests entities that may be one. Only names that share a bucket are ever compared."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, combinations, pairwise

from pydantic import Field
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from auto_lorebook.index.rows import EntityRow
from auto_lorebook.lore.names import digest, name_key
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.sounds import nicknames, skeleton, sound_alike
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import DISTINCT
from auto_lorebook.wiki.wiki import Wiki

# A bucket with more names than this holds something common, which says little about any pair.
_CROWDED = 6


class Distinct(Record):
    """Two entities that a person has said are not one. A file a pair, so that branches merge."""

    entities: list[str] = Field(default_factory=list)


@dataclass(frozen=True)
class Pair:
    duplicate: EntityRow  # the one with fewer facts
    survivor: EntityRow
    reason: str
    score: float


def _dismissals(wiki: Wiki) -> dict[str, list[str]]:
    paths = (f"{DISTINCT}/{name}" for name in wiki.folder.names(DISTINCT))
    return {path: wiki.folder.record(Distinct, path).entities for path in paths}


def dismiss(draft: Draft, one: str, other: str) -> None:
    ids = sorted([one, other])
    draft.put(f"{DISTINCT}/{digest(*ids)}.yaml", Distinct(entities=ids))


def follow_dismissals(wiki: Wiki, draft: Draft, new_ids: Mapping[str, str | None]) -> None:
    for path, ids in _dismissals(wiki).items():
        if (now := [new_ids.get(entity_id, entity_id) for entity_id in ids]) != ids:
            draft.delete(path)
            if len(pair := set(filter(None, now))) == 2:
                dismiss(draft, *pair)


def _one_letter_less(text: str) -> Iterator[str]:
    yield text
    yield from (text[:at] + text[at + 1 :] for at in range(len(text) if len(text) > 4 else 0))


def _buckets(key: str) -> set[str]:
    parts = key.split()
    buckets = {f"letters {text}" for text in _one_letter_less("".join(parts))}
    sounds = [skeleton(part) for part in parts]
    buckets.add(f"sound {''.join(sounds)}")
    for at, part in enumerate(parts):
        # One word may be badly misheard, if it starts right and the others sound the same.
        buckets.add(f"sound {' '.join([*sounds[:at], part[0], *sounds[at + 1 :]])}")
    return buckets


def could_be_misheard(one: str, other: str) -> bool:
    """Looser than an engine may be, since a person judges: "Marrow Vail" for "Maren Vale"."""
    if sound_alike(one, other):
        return True
    ours, theirs = one.split(), other.split()
    unlike = [(a, b) for a, b in zip(ours, theirs, strict=False) if skeleton(a) != skeleton(b)]
    one_word_off = len(ours) == len(theirs) > 1 and len(unlike) == 1
    return one_word_off and unlike[0][0][:3] == unlike[0][1][:3] and fuzz.ratio(one, other) >= 60


def _likeness(one: str, other: str) -> tuple[float, str] | None:
    squashed = one.replace(" ", ""), other.replace(" ", "")
    if OSA.distance(*squashed) <= (min(map(len, squashed)) > 4):
        return fuzz.ratio(one, other), "spelt alike"
    if could_be_misheard(one, other):
        return 45 + fuzz.ratio(one, other) / 2, "sound alike"
    return None


def _similar_keys(keys: list[str]) -> Iterator[tuple[str, str, float, str]]:
    buckets: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        for bucket in _buckets(key):
            buckets[bucket].append(key)
    near: set[tuple[str, str]] = set()
    for group in buckets.values():
        near.update(combinations(group, 2) if len(group) <= _CROWDED else pairwise(group))
    for one, other in near:
        if likeness := _likeness(one, other):
            yield one, other, *likeness


def _contained_keys(keys: list[str]) -> Iterator[tuple[str, str, float, str]]:
    """A name that opens or closes one or two longer ones, as a first name or one untitled does."""
    known, longer = set(keys), defaultdict(list)
    for key in keys:
        parts = key.split()
        ends = {" ".join(p) for at in range(1, len(parts)) for p in (parts[:at], parts[at:])}
        for short in ends & known:
            longer[short].append(key)
    for short, found in longer.items():
        if len(found) <= 2:
            yield from ((short, key, 81.0, "one name is part of the other") for key in found)


def _nicknamed_keys(keys: list[str]) -> Iterator[tuple[str, str, float, str]]:
    known, longer = set(keys), defaultdict(list)
    for key in keys:
        for short in known.intersection(nicknames(key.partition(" ")[0])):
            longer[short].append(key)
    for short, found in longer.items():
        yield from ((short, key, 70.0, "one may be a nickname") for key in found if len(found) <= 2)


def find_duplicates(wiki: Wiki) -> list[Pair]:
    """The likeliest first."""
    owners: dict[str, list[EntityRow]] = defaultdict(list)
    for listed in wiki.index.listing():
        for key in dict.fromkeys(map(name_key, (listed.name, *listed.aliases))):
            owners[key].append(listed)
    dismissed = set(map(frozenset, _dismissals(wiki).values()))
    best: dict[frozenset[str], Pair] = {}

    def offer(one: EntityRow, other: EntityRow, score: float, reason: str) -> None:
        if score <= 100 and [one.category, other.category].count("threads") == 1:
            return  # a thread is named for what it concerns: "Find the Bell" is not the Bell
        ids = frozenset((one.id, other.id))
        score -= 15 * (one.category != other.category)
        is_best = ids not in best or (best[ids].score, best[ids].reason) < (score, reason)
        if len(ids) == 2 and score > 65 and ids not in dismissed and is_best:
            lesser, greater = sorted((one, other), key=lambda e: (e.fact_count, len(e.name), e.id))
            best[ids] = Pair(lesser, greater, reason, score)

    for key, group in owners.items():
        for one, other in pairwise(group):
            offer(one, other, 101, f'both are called "{key}"')
    keys = sorted(key for key in owners if key)
    alike = chain(_similar_keys(keys), _contained_keys(keys), _nicknamed_keys(keys))
    for first, second, score, reason in alike:
        offer(owners[first][0], owners[second][0], score, reason)
    return sorted(
        best.values(), key=lambda pair: (-pair.score, pair.duplicate.id, pair.survivor.id)
    )
