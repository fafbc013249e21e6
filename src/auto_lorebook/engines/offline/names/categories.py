"""Picks a category from what a name is made of, and from how the source uses it."""

import re
from collections import Counter
from collections.abc import Iterator

from auto_lorebook.engines.offline.names.subjects import Subject, Use
from auto_lorebook.engines.offline.text import phrases
from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness, is_given_name
from auto_lorebook.lore.entity import CATEGORIES, Category

Vote = tuple[Category, float]

# What stands before a name, and what that suggests.
_BEFORE: list[tuple[str, Category, float]] = [
    ("in|into|inside|within|throughout|across|near|outside|outside of", "locations", 1.5),
    ("(?:north|south|east|west|outskirts|streets|center|centre|people) of", "locations", 2),
    ("(?:go|going|went|back|head|heading|travel|way|road|return|get|been) to", "locations", 1.2),
    ("(?:streets|gates|walls|city|town|map|whole|all) of", "locations", 0.8),
    ("from|reach|reached|leave|left|visit|toward|towards|at", "locations", 0.4),
    ("members? of|join|joined|joins|founded|leader of|agents? of|part of", "factions", 2),
    ("(?:spy|spies|works?|working|worked) for|owes|hired by", "factions", 1),
    ("(?:mayor|king|queen|ruler|heir|governor|capital) of|rules", "locations", 2),
    ("(?:stay|staying|stays|drink|drinking|room|rooms) at|runs|enter", "locations", 4),
    ("(?:make|made|find|found) (?:your|our|their) way (?:back )?to|directions to", "locations", 2),
    ("(?:north|south|east|west)ern|(?:people|creatures|soldiers) from", "locations", 2),
    ("(?:band|group|party) of (?:adventurers|heroes|mercenaries) ,", "factions", 8),
    ("written in|speaks?|fluent in", "concepts", 3.5),
    ("titled|entitled|translates to|copy of", "items", 4),
    ("during|celebrate|celebrates|since", "events", 1.5),
    ("wield|wields|wielding|wearing|wears|unsheathe|sheathe|attuned to|forged", "items", 2),
    ("tell|told|ask|asked|met|talk to|speak to", "characters", 1),
    ("worship|worships|temple of|temple to", "characters", 1),
]
_CUES = [(re.compile(rf"\b(?:{cue})(?: the)?$"), kind, weight) for cue, kind, weight in _BEFORE]
# The same for what follows it. The first that fits counts.
_AFTER: list[tuple[re.Pattern[str], Category, float]] = [
    (re.compile(r"(?:, )?who |and i |was born"), "characters", 2),
    (re.compile(r"(?:is|was) (?:\w+ ){0,2}(?:held|fought|celebrated)"), "events", 4),
    (re.compile(r"(?:took|takes) place"), "events", 4),
]
_PERSONAL = re.compile(
    r"(?:\w+ ){1,3}(?:his|her|himself|herself)\b"
    r"|(?:keeps|owes|owns|lives|loves|knows|carries|works|died|married)\b|has kept"
)
_PLURAL_VERB = re.compile(r"(?:are|have|were) ")
# Nouns for places and things that are surnames too.
_SURNAMES = frozenset({"bell", "dale", "hill", "marsh", "moor", "stone", "vale", "ward", "wood"})


def categorise(subject: Subject, lexicon: Lexicon) -> Category:
    votes = _votes(subject, lexicon)
    return max(CATEGORIES, key=lambda category: votes[category])


def is_clear(subject: Subject, lexicon: Lexicon, shortness: float) -> bool:
    """Whether the winning category is well ahead. A long game gives many stray votes."""
    best, second = sorted(_votes(subject, lexicon).values(), reverse=True)[:2]
    # Every name has about one vote for taking an article, or for taking none.
    return best > max(1, second * (2 - shortness), second + 2.5 - 1.8 * shortness)


def _votes(subject: Subject, lexicon: Lexicon) -> dict[Category, float]:
    votes: dict[Category, float] = dict.fromkeys(CATEGORIES, 0)
    for category, weight in filter(None, [_by_name(subject, lexicon), _by_article(subject)]):
        votes[category] += weight
    # The tenth "in Gullwick" says less than the first.
    seen = Counter(vote for use in subject.uses for vote in _by_use(use, lexicon))
    for (category, weight), count in seen.items():
        votes[category] += weight * count**0.7
    return votes


def takes_article(subject: Subject) -> bool:
    definite = sum(use.before.split()[-1:] == ["the"] for use in subject.uses)
    return definite > 0.4 * len(subject.uses)


def _parts(subject: Subject) -> tuple[list[str], str]:
    """The words of the fullest spelling, and the one that says what it is."""
    parts = max(subject.spellings, key=len).split()
    return parts, parts[parts.index("of") - 1] if "of" in parts[1:] else parts[-1]


def _by_name(subject: Subject, lexicon: Lexicon) -> Vote | None:
    parts, head = _parts(subject)
    kind, article = lexicon.kind(head), takes_article(subject)
    titled = any(lexicon.untitled(key) != key for key in subject.spellings) and "s" not in parts
    # "The Old Mill" has no title.
    if titled and not (article and (kind or not lexicon.kind(parts[0]))):
        return "characters", 6
    if article or "of" in parts or head.endswith("guards"):
        if head.endswith(("guard", "guards", "men")):
            return "factions", 6
        if kind:
            return kind, 5
    if kind and len(parts) == 2 and is_given_name(parts[0]):
        return "characters", 2
    if kind:
        return kind, 1.5 if head in _SURNAMES else 2.5
    if len(parts) > 1 and lexicon.kind(parts[0]) == "locations":
        return "locations", 3
    if len(parts) == 1 and any(head[at:] in lexicon.place_endings for at in range(3, len(head))):
        return "locations", 1.4
    tail = _compound_kind(head, lexicon) if article else None
    return (tail, 2.5) if tail else None


def _by_article(subject: Subject) -> Vote:
    parts, head = _parts(subject)
    if not takes_article(subject):
        return "characters", 1.5 if is_given_name(parts[0]) else 1
    if head.endswith("s") and not head.endswith("ss"):
        return "factions", 1 if len(parts) > 1 else 1.5 * len(subject.uses) ** 0.7
    # A sign over a door is often "the Somebody's Something" or "the This and That".
    sign = "s" in parts or "and" in parts or len(parts) == 2
    return "locations" if sign or commonness(head) < 3 else "factions", 0.8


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
    earlier = use.before.split()[-3:]
    if earlier[1:] == ["of", "the"] and (
        earlier[0] == "," or lexicon.kind(earlier[0]) == "characters"
    ):
        yield "factions", 0.7
    if vote := _by_what_follows(use, lexicon):
        yield vote


def _by_what_follows(use: Use, lexicon: Lexicon) -> Vote | None:
    following = use.after.partition(" ")[0]
    if use.before.endswith("the") and lexicon.kind(following) == "locations":
        return "locations", 1
    if following in lexicon.passing_verbs:
        return "characters", 1.5
    for pattern, category, weight in _AFTER:
        if pattern.match(use.after):
            return category, weight
    if not use.before and _PERSONAL.match(use.after):
        return "characters", 2
    if _PLURAL_VERB.match(use.after) and not use.before.endswith((" and", " of")):
        return "factions", 1
    return ("characters", 0.7) if phrases.is_addressed(use) and (use.before or use.after) else None
