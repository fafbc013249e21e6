"""Matches names to names and claims to facts, in clear cases only."""

import re
from itertools import dropwhile

from auto_lorebook.engines.offline.names.variants import is_courtesy
from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness
from auto_lorebook.engines.protocol import (
    Comparison,
    KnownFact,
    PlanAnswers,
    PlanJob,
    UnmatchedName,
    Verdict,
)
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.lore.sounds import nicknames

# How seldom English must use a surname, or a name that is cut short, for it to be one person's.
_RARE, _UNUSUAL = 2.0, 3.0

# Words whose coming or going leaves a claim as it was.
_SLIGHT = frozenset(
    "a an the and so well just really actually basically also that uh um oh okay indeed".split()
)


def plan(job: PlanJob, lexicon: Lexicon) -> PlanAnswers:
    found, known_as = PlanAnswers(), {}
    for at, unmatched in enumerate(job.names):
        if (same := identify(unmatched, lexicon)) is not None:
            found.same_as[at] = same
            known_as[unmatched.who.name.name] = unmatched.candidates[same].name.name
    for at, claim in enumerate(job.claims):
        if fact := repeated(claim, {claim.subject, known_as.get(claim.subject, claim.subject)}):
            found.verdicts.append(Verdict(at, "repeats", fact))
    return found


def identify(unmatched: UnmatchedName, lexicon: Lexicon) -> int | None:
    """The one candidate with the same name, but for a title, a surname or a nickname."""
    fits = [
        at
        for at, candidate in enumerate(unmatched.candidates)
        if _same(unmatched.who.name, candidate.name, lexicon)
    ]
    return fits[0] if len(fits) == 1 else None


def _same(one: Name, other: Name, lexicon: Lexicon) -> bool:
    ours = name_key(one.name)
    keys = [name_key(name) for name in (other.name, *other.aliases)]
    if any(ours.replace(" ", "") == key.replace(" ", "") for key in keys):
        return True
    if one.category != other.category:
        return False
    if one.category == "characters":
        # Aliases are left out: Maren Holt is not Maren Vale, who is also called Maren.
        return _same_person(ours, keys[0], lexicon)
    short, long = sorted((ours.split(), keys[0].split()), key=len)
    return len(short) > 1 and short == long[:-1] and lexicon.kind(long[-1]) == one.category


def _same_person(one: str, other: str, lexicon: Lexicon) -> bool:
    ours, theirs = lexicon.untitled(one), lexicon.untitled(other)
    titles = one.removesuffix(ours), other.removesuffix(theirs)
    if all(titles) and titles[0] != titles[1] and (is_courtesy(one) or is_courtesy(other)):
        return False
    short, long = sorted((ours.split(), theirs.split()), key=len)
    if short == long:
        return len(short) > 1 or not all(titles) or titles[0] == titles[1]
    if len(short) == len(long) == 1 and len(short[0]) > len(long[0]):
        short, long = long, short
    if len(short) != 1 or "s" in long:
        return False
    if all(titles) and titles[0] == titles[1]:
        return short[0] in (long[0], long[-1])
    is_bare = not titles[0] and short == ours.split()
    if is_bare and short[0] == long[-1] and commonness(short[0]) < _RARE and not is_courtesy(other):
        return True
    if short[0] in nicknames(long[0]) and not any(titles) and commonness(long[0]) < _UNUSUAL:
        return True
    # After a title such as "Lady", one word is more likely a surname than a first name.
    return short[0] == long[0] and not is_courtesy(one if len(ours) < len(theirs) else other)


def repeated(comparison: Comparison, subjects: set[str]) -> KnownFact | None:
    """The first of these subjects' facts that is the claim, or has it as a sentence."""
    subject = set(words(" ".join(subjects)))
    claim = _gist(comparison.text, subject)
    own = (fact for fact in comparison.facts if fact.subject in subjects)

    def says_it(fact: KnownFact) -> bool:
        texts = (fact.text, *re.split(r"(?<=[a-z]{3}[.!?]) +(?=[A-Z])", fact.text))
        return any(claim == _gist(text, subject) for text in texts)

    return next(filter(says_it, own), None) if claim else None


def _gist(text: str, subject: set[str]) -> list[str]:
    """One changed word can be a "not" or a number, so only the opening name may differ."""
    parts = [word for word in words(text) if word not in _SLIGHT]
    rest = list(dropwhile(subject.__contains__, parts))
    return rest if len(rest) == len(parts) else ["", *rest]
