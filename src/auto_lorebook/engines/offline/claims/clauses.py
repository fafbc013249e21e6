"""Finds the part of a long sentence that tells of a name, and leaves the action around it."""

import re
from collections.abc import Iterator

from auto_lorebook.engines.offline.names.subjects import Use
from auto_lorebook.engines.offline.text import phrases
from auto_lorebook.engines.offline.text.lexicon import Lexicon, is_past
from auto_lorebook.lore.names import words

Span = tuple[int, int]

_BREAK = re.compile(
    r"""[,;:]["”]? +|-- *| [—–] ?|[,.]?["”](?= )"""
    r"|(?<! soon)(?<! long)(?<! far) (?=(?:and|as|but) (?:you|I|we)\b)"
)
_MOVES_ON = re.compile(
    r"(?:(?:and|but|so|as|while|when|which|if|because|then|now|here|that|soon) )*"
    r"(?:you|we|i|let|then|(?:he|she) (?:says|goes)|(?:is|s) like|and (?:goes|says))\b"
    r"|(?:actually|as well|though|too|right|essentially|basically|yes|yeah|apparently)$"
)
_STILL_DESCRIBES = re.compile(
    r"(?:(?:and )?(?:an?|one of|who|whose|which|where|now|once)|it s an?|known|built|made)\b"
)
_ADJECTIVE = re.compile(r"\b(?:of|an?|with) [a-z-]+(?:ful|ous|al|ic|ed|ish|ive|ent|less)$")
_RELATIVE = re.compile(r", (?:which|who) (?=(?:is|was|are|were|has|had)\b)")
_ARTICLE = re.compile(r"\b[Tt]he $")
_INTRODUCTION = re.compile(
    r"\b(?:[Aa]n?|[Tt]he|[Tt]his|[Yy]our|[Hh]is|[Hh]er) "
    r"(?:(?!(?:a|an|the|you|is|was|to|as) )[\w'’-]+,? ){1,9}?(?:(?:known|referred to) as )?$"
)
_CONDITION = re.compile(
    r"\b(?:if|unless|whether|not|t|never|no|think|thought|bet|maybe|guess|says?|said|hope|wish"
    r"|pretend|legends?|tell|told|like|imagine|assume|assuming|wonder|suppose|perhaps|probably)\b"
)
_OPENS = re.compile(r"(?:^|,|\b(?:and|but|that|so|because|see|know))(?: ?\bthe)?$")
_PAIRED = re.compile(r"\b(?:[A-Z][\w'’]+|you),? and $")
_SUBORDINATE = re.compile(
    r"\W*(?:(?:and|so|now|but),? )?(?:as|after|upon|when|while|once|if|before|until|to)\b", re.I
)
_LEAD_IN = re.compile(
    r"(?:(?:And|So|Now),? )?(?:As|After|Upon|When|While|With|Once) (?:you|we|all|your|\w+ing)\b"
    r"[^,\"“]*, (?=(?:you|there|they|the|a|an|[A-Z]\w+)\b)"
)


def excerpts(use: Use, text: str, lexicon: Lexicon) -> Iterator[tuple[Span, ...]]:
    """Ways to shorten a sentence that keep what it says of one name."""
    start, end = name_start(use, text), statement_end(text, use.end)
    lead_in = _LEAD_IN.match(text)
    if lead_in and lead_in.end() <= start:
        yield ((lead_in.end(), end),)
    elif not _SUBORDINATE.match(text):
        yield ((0, end),)
    # "If Maren is a spy" and "They say that Maren is a spy" must keep their first words.
    earlier = words(text[: use.start])
    if lexicon.rumour_cues.found(earlier):
        return
    if relative := _RELATIVE.match(text, use.end):
        yield (start, use.end), (relative.end() - 1, _aside_end(text, relative.end(), lexicon))
    elif _CONDITION.search(" ".join(earlier)):
        return
    elif phrases.apposed(use, lexicon):
        yield ((start, _aside_end(text, use.end + 2, lexicon)),)
    if _OPENS.search(use.before) and _stands_alone(use, text[:start]):
        yield ((start, end),)
    if (opening := _introduction_start(use, text, lexicon)) is not None:
        more = _STILL_DESCRIBES.match(use.after.removeprefix(", "))
        yield ((opening, _aside_end(text, use.end + 2, lexicon) if more else use.end),)


def _stands_alone(use: Use, earlier: str) -> bool:
    """Whether a name is a whole subject, as it is not in "Tam and Maren are here"."""
    return not use.after.startswith((",", "who", "s ", "and")) and not _PAIRED.search(earlier)


def name_start(use: Use, text: str) -> int:
    article = _ARTICLE.search(text, max(0, use.start - 4), use.start)
    return article.start() if article else use.start


def statement_end(text: str, at: int) -> int:
    """Where the sentence turns from what stands at `at` to the listeners or the speaker."""
    for pause, following in _breaks(text, at):
        said = len(words(text[at:pause]))
        if said >= 2 and _MOVES_ON.match(" ".join(following)):
            return pause
    return len(text)


def _aside_end(text: str, at: int, lexicon: Lexicon) -> int:
    """Where a phrase such as "the old, blind keeper of the light" ends."""
    for pause, following in _breaks(text, at):
        said, opening = words(text[at:pause]), " ".join(following)
        if not said:
            continue
        headless = len(said) < 5 and not any(map(lexicon.kind, said))
        headless |= bool(_ADJECTIVE.search(text, at, pause))
        goes_on = headless or _STILL_DESCRIBES.match(opening) or _is_participle(following)
        # A long phrase that ends in another name is followed by what that one is.
        renamed = len(said) > 8 and text[at:pause].split()[-1].istitle() and opening[:2] == "a "
        if _MOVES_ON.match(opening) or renamed or not goes_on:
            return pause
    return len(text)


def _is_participle(parts: list[str]) -> bool:
    return len(parts) > 1 and is_past(parts[0]) and parts[1] in ("in", "by", "on", "with", "and")


def _breaks(text: str, at: int) -> Iterator[tuple[int, list[str]]]:
    """Each pause, with the first words after it."""
    for found in _BREAK.finditer(text, at):
        yield found.start(), words(text[found.end() : found.end() + 50])[:6]


def _introduction_start(use: Use, text: str, lexicon: Lexicon) -> int | None:
    """Where "a grey cat named Tuppence" or "your old friend, Tam" starts."""
    if not (phrases.named_as(use, lexicon) or phrases.described_before(use, lexicon)):
        return None
    start = name_start(use, text)
    found = _INTRODUCTION.search(text, max(0, start - 100), start)
    return found.start() if found else None
