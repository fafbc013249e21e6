"""Reads plain ties between two names: "Wren, daughter of Maren", "Maren founded the Wardens"."""

import re
from collections.abc import Sequence

from auto_lorebook.engines.offline.lexicon import Lexicon, fold
from auto_lorebook.engines.offline.sentences import Sentence
from auto_lorebook.engines.offline.subjects import Use
from auto_lorebook.engines.offline.wording import tidy
from auto_lorebook.lore.entity import Relation

_LEAD = r"(?:who |he |she )?(?:is |was )?(?:the |a |an )?"
_AGE = r"(?:(?:only|eldest|oldest|youngest|older|younger|elder|twin|little|adopted|own|new|old) )?"
_NOUN_OF = re.compile(rf"{_LEAD}{_AGE}(\w+) (?:of|to)(?: the)?")
_OWNED_NOUN = re.compile(rf"s {_AGE}(\w+)\b(?! s\b)")
_VERBS = [
    (re.compile(rf"(?:who |which )?(?:has |had )?(?:{verbs})(?: the)?"), kind)
    for verbs, kind in (
        ("founded", "founder"),
        ("leads|commands", "leader"),
        ("rules|governs|rules over", "ruler"),
        ("owns|runs", "owner"),
        ("serves|works for", "serves"),
        ("worships", "worships"),
        ("joined", "member"),
        ("married|is married to", "spouse"),
        ("killed|murdered|slew", "killed"),
        ("lives in|lives at|resides in", "resident"),
        ("was born in|hails from|comes from|is from", "native"),
        ("(?:is |lies )(?:located |situated )?in", "located in"),
    )
]


def relation(
    use: Use, others: Sequence[Use], sentence: Sentence, lexicon: Lexicon
) -> Relation | None:
    """The tie from `use` to the name after it. The type says what the first is to the second."""
    other = next((other for other in others if other.start >= use.end), None)
    if other is None or other.subject is use.subject:
        return None
    between = sentence.text[use.end : other.start]
    kind = _kind(fold(tidy(between, lexicon)), other, lexicon)
    if kind == "located in" and use.subject.category != "locations":
        return None
    return Relation(to=other.subject.name, type=kind) if kind else None


def _kind(between: str, other: Use, lexicon: Lexicon) -> str | None:
    if other.after.split()[:1] == ["s"]:
        found = _OWNED_NOUN.match(other.after) if between in ("is", "was", "", "who is") else None
    else:
        found = _NOUN_OF.fullmatch(between)
        if not found:
            return next((kind for verbs, kind in _VERBS if verbs.fullmatch(between)), None)
    return (
        found[1] if found and (found[1] in lexicon.kinship or found[1] in lexicon.offices) else None
    )
