"""Reads the words right around a name: what it is said to be, and whether it is being addressed."""

import re
from collections.abc import Sequence
from itertools import pairwise

from auto_lorebook.engines.offline.names.subjects import Use
from auto_lorebook.engines.offline.text.lexicon import Lexicon, fold

_ARTICLE = "(?:a|an|the|this|your|my|his|her|their|our|one of the|one of)"
_ADVERB = r"(?:(?:also|still|now|once|itself|\w+ly) )?"
_DEFINED = re.compile(
    rf"(?:, )?(?:who |which |that |it |he |she )?(?:is|was|are|were|s) {_ADVERB}{_ARTICLE} (.*)"
)
_APPOSED = re.compile(rf", {_ARTICLE} (.*)")
_PLACED = re.compile(r"\b(?:at|in|from|of|near)(?: the)?$")
_POST = re.compile(r", (?:\w+ )?(\w+) (?:of|to)\b")
_TRADE = re.compile(r"the (\w{5,})\b")
_SOMEONE = re.compile(r"(?<!by )(?<!with )\b(?:[Aa]n?|[Tt]his) (?=((?:[\w'’-]+,? ?){1,8}))")
_INTRODUCES_SELF = re.compile(r"\b(?:i am|i m|my name is|my name s|call me)(?: the)?$")
_AFTER_IS = frozenset({"", ",", "a", "an", "the", "not", "got", "in", "on", "up", "here", "still"})
_NAMED = re.compile(
    r"(.*?)(?: ,)?(?: (?:that|who|which))?(?: (?:is|was|s))?"
    r" ?\b(?:named|called|known as|name is|name s|name was|name of|referred to as)(?: the)?$"
)
_PRECEDED = re.compile(rf"\b{_ARTICLE} ((?:\w+ ){{0,3}}?\w+)( ,| of|)(?: the)?$")
_PHRASE_ENDS = frozenset(
    ", of in on at to for from with who that which and is was has had are as by you he she "
    "i".split()
)
_GREETING = re.compile(
    r"(?:^|,|\b(?:hey|hi|hello|oh|okay|so|right|thanks|thank you|sorry|yes|no|yeah|well|and|on))$"
)
_SPOKEN_TO = re.compile(r"$|, (?!(?:the|a|an|who|which|whose|\w+ of)\b)|,$|(?:you|what|go ahead)\b")


def defined_as(use: Use, lexicon: Lexicon) -> str | None:
    """The noun in "Gullwick is a fishing town"; empty if the lists do not have it."""
    found = _DEFINED.match(use.after)
    # In "the man at Gullwick is a spy", the spy is the man.
    if found and _PLACED.search(use.before) and not use.after.startswith((",", "which", "who")):
        return None
    noun = _head(found[1], lexicon) if found else None
    # "Gullwick is a little colder" does not say what Gullwick is.
    return None if found and not noun and found[1].startswith(("little ", "bit ")) else noun


def described_as(use: Use, lexicon: Lexicon) -> str | None:
    """The noun in "Maren, the old keeper", "the town of Gullwick" or "her cat, Tuppence"."""
    return apposed(use, lexicon) or described_before(use, lexicon)


def apposed(use: Use, lexicon: Lexicon) -> str | None:
    """The noun in "Maren, the old keeper" or "Maren, keeper of the light"."""
    if (found := _APPOSED.match(use.after)) and (noun := _head(found[1], lexicon, closed=True)):
        return noun
    found = _POST.match(use.after) or _TRADE.match(use.after)
    return found[1] if found and lexicon.kind(found[1]) == "characters" else None


def described_before(use: Use, lexicon: Lexicon) -> str | None:
    if found := _PRECEDED.search(use.before):
        parts = found[1].split()
        kind = lexicon.kind(parts[-1])
        if not kind or _PHRASE_ENDS.intersection(parts):
            return None
        if found[2] == " of":
            return parts[-1] if parts[-1] in _NAMED_WITH_OF else None
        # In "my good friend, Maren" the noun says nothing lasting, or she is spoken to.
        if found[0].startswith("my ") and parts[-1] in ("friend", "ally", "man"):
            return None
        if not found[2] or use.after[:1] in ("", ","):
            return parts[-1] if not use.before.endswith(" the") else None
    return None


def named_as(use: Use, lexicon: Lexicon) -> str | None:
    """The noun in "a grey cat named Tuppence"; empty if the name is given without a listed one."""
    found = _NAMED.fullmatch(use.before)
    if not found:
        return None
    if re.search(r"\b(?:my|his|her) name \w+$", use.before):
        return "person"
    return next((word for word in reversed(found[1].split()[-6:]) if lexicon.kind(word)), "")


def stranger(text: str, lexicon: Lexicon) -> int | None:
    """Where "a tall, grey woman" starts, in a sentence that brings on someone new."""
    for found in _SOMEONE.finditer(text):
        phrase = " ".join(" , ".join(map(fold, found[1].split(","))).split())
        if lexicon.kind(_head(phrase, lexicon)) == "characters":
            return found.start()
    return None


def introduces_self(use: Use) -> bool:
    return bool(_INTRODUCES_SELF.search(use.before))


def is_addressed(use: Use) -> bool:
    return bool(_GREETING.search(use.before) and _SPOKEN_TO.match(use.after))


def from_verb(following: Sequence[str]) -> list[str]:
    """The words after a name, from where its verb would stand."""
    parts = list(following)
    while parts and (parts[0] in _BEFORE_VERBS or parts[0].endswith("ly")):
        del parts[0]
    return parts


_BEFORE_VERBS = frozenset(
    "who which has had have is was are were been also still once now just never always then".split()
)
_NAMED_WITH_OF = frozenset(
    "city town village hamlet port capital kingdom realm land lands continent region province "
    "island isle nation country barony duchy settlement world empire festival".split()
)


def _head(phrase: str, lexicon: Lexicon, *, closed: bool = False) -> str:
    """The last listed noun of the noun phrase that `phrase` starts with."""
    noun = ""
    parts = phrase.split()[:8]
    for word, following in pairwise([*parts, ""]):
        if word == "s" and following not in _AFTER_IS and not following.endswith("ing"):
            noun = ""
            continue
        # In "Maren, the guard turns to you", she is spoken to and is no guard.
        if closed and (word in lexicon.passing_verbs or word in ("is", "was", "has", "s")):
            return ""
        if word in _PHRASE_ENDS and (noun or word not in (",", "and")):
            break
        if lexicon.kind(word):
            noun = word
    return noun
