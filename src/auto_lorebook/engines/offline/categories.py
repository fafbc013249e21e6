"""Picks a category from what a name is made of, and from how the source uses it."""

import re
from collections import Counter
from collections.abc import Iterator

from auto_lorebook.engines.offline import phrases
from auto_lorebook.engines.offline.lexicon import Lexicon, commonness, is_given_name
from auto_lorebook.engines.offline.subjects import Subject, Use
from auto_lorebook.lore.entity import CATEGORIES, Category

Vote = tuple[Category, float]

# What stands before a name, and what that suggests.
_BEFORE: list[tuple[str, Category, float]] = [
    ("in|into|inside|within|throughout|across|near|outside|outside of", "locations", 1.5),
    ("(?:north|south|east|west|outskirts|streets|center|centre|people) of", "locations", 2),
    ("(?:go|going|went|back|head|heading|travel|way|road|return|get|been) to", "locations", 1),
    ("(?:streets|gates|walls|city|town|map|whole|all) of", "locations", 0.8),
    ("from|reach|reached|leave|left|visit|toward|towards|at", "locations", 0.4),
    ("members? of|join|joined|joins|founded|leader of|agents? of|part of", "factions", 2),
    ("(?:spy|spies|works?|working|worked) for|owes|hired by", "factions", 1),
    ("(?:mayor|king|queen|ruler|heir|governor|capital) of|rules", "locations", 2),
    ("(?:stay|staying|stays|drink|drinking|room|rooms) at|runs|enter", "locations", 4),
    ("during|celebrate|celebrates|since", "events", 1.5),
    ("wield|wields|wielding|wearing|wears|unsheathe|sheathe|attuned to|forged", "items", 2),
    (
        "tell|told|ask|asked|met|talk to|speak to|worship|worships|temple (?:of|to)",
        "characters",
        1,
    ),
]
_CUES = [(re.compile(rf"\b(?:{cue})(?: the)?$"), kind, weight) for cue, kind, weight in _BEFORE]


_SURNAMES = frozenset(
    {"vale", "hill", "stone", "wood", "marsh", "bell", "hall", "moor", "ward", "dale"}
)
_PERSONAL = re.compile(
    r"(?:\w+ ){1,3}(?:his|her|himself|herself)\b"
    r"|(?:keeps|owes|owns|lives|loves|knows|carries|works|died|married)\b|has kept"
)


def categorise(subject: Subject, lexicon: Lexicon) -> Category:
    votes: dict[Category, float] = dict.fromkeys(CATEGORIES, 0)
    for category, weight in _by_name(subject, lexicon):
        votes[category] += weight
    # The tenth "in Gullwick" says less than the first.
    seen = Counter(vote for use in subject.uses for vote in _by_use(use, lexicon))
    for (category, weight), count in seen.items():
        votes[category] += weight * count**0.7
    return max(CATEGORIES, key=lambda category: votes[category])


def takes_article(subject: Subject) -> bool:
    definite = sum(use.before.split()[-1:] == ["the"] for use in subject.uses)
    return definite > 0.4 * len(subject.uses)


def _by_name(subject: Subject, lexicon: Lexicon) -> Iterator[Vote]:
    key = max(subject.spellings, key=len)
    parts = key.split()
    head = parts[parts.index("of") - 1] if "of" in parts[1:] else parts[-1]
    article = takes_article(subject)
    titled = any(lexicon.untitled(other) != other for other in subject.spellings)
    if (
        titled
        and "s" not in parts
        and not (article and (lexicon.kind(head) or not lexicon.kind(parts[0])))
    ):
        yield "characters", 6
    elif head.endswith("guard") and (article or len(parts) == 1):
        yield "factions", 6
    elif kind := lexicon.kind(head):
        # Vale, Hill and Stone are surnames too.
        surname = len(parts) == 2 and not article and is_given_name(parts[0])
        yield (
            ("characters", 2)
            if surname
            else (kind, 5 if article or "of" in parts else 1.5 if head in _SURNAMES else 2.5)
        )
    elif len(parts) > 1 and lexicon.kind(parts[0]) == "locations":
        yield "locations", 3
    elif any(head[at:] in lexicon.place_endings for at in range(3, len(head))) and len(parts) == 1:
        yield "locations", 1.4
    elif article and (tail := _compound_kind(head, lexicon)):
        yield tail, 2.5
    if not article:
        yield "characters", 1.5 if is_given_name(parts[0]) else 1
    elif head.endswith("s") and not head.endswith("ss"):
        yield "factions", 1.5 if len(parts) > 1 else 1.5 * len(subject.uses) ** 0.7
    else:
        yield "locations" if commonness(head) < 3 else "factions", 0.8


def _compound_kind(word: str, lexicon: Lexicon) -> Category | None:
    kinds = (lexicon.kind(word[at:]) for at in range(3, len(word) - 3))
    return next(filter(None, kinds), None)


def _by_use(use: Use, lexicon: Lexicon) -> Iterator[Vote]:
    possessive = use.after.split()[:1] == ["s"]
    for noun, weight in (
        (phrases.defined_as(use, lexicon), 5.5),
        (None if possessive else phrases.named_as(use, lexicon), 4),
        (None if possessive else phrases.described_as(use, lexicon), 3),
    ):
        if noun and (kind := lexicon.kind(noun)):
            yield kind, weight
    if possessive:
        yield "characters", 0.6
        return
    for pattern, category, strength in _CUES:
        if pattern.search(use.before[-30:]):
            yield category, strength
    if use.after.partition(" ")[0] in lexicon.passing_verbs:
        yield "characters", 1.5
    elif use.after.startswith(("who ", ", who ", "and i ", "was born")) or (
        not use.before and _PERSONAL.match(use.after)
    ):
        yield "characters", 2
    elif use.after.startswith(("are ", "have ", "were ")) and not use.before.endswith(
        (" and", " of")
    ):
        yield "factions", 1
    elif use.after.startswith(("is held", "was fought", "took place", "takes place")):
        yield "events", 4
    elif phrases.is_addressed(use) and (use.before or use.after):
        yield "characters", 0.7
