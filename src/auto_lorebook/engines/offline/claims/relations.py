"""Reads plain ties between two names: "Wren, daughter of Maren", "Maren founded the Wardens"."""

import re
from collections.abc import Sequence

from auto_lorebook.engines.offline.names.subjects import Use
from auto_lorebook.engines.offline.text.lexicon import Lexicon, fold
from auto_lorebook.engines.offline.text.sentences import Sentence
from auto_lorebook.engines.offline.text.tidying import tidy
from auto_lorebook.lore.entity import Relation

_LEAD = r"(?:who |he |she )?(?:is |was )?(?:the |a |an )?"
_AGE = r"(?:(?:only|eldest|oldest|youngest|older|younger|elder|twin|little|adopted|own|new|old) )?"
_NOUN_OF = re.compile(rf"{_LEAD}{_AGE}(\w+) (?:of|to)(?: the)?")
_OWNED_NOUN = re.compile(rf"s {_AGE}(\w+)\b(?! s\b)")
_ENDED = re.compile(r"\b(?:no longer|former(?:ly)?) ")
_SECRETLY = re.compile(r"\bsecret(?:ly)? ")
_VERBS = [
    (re.compile(rf"(?:who |which )?(?:has |had )?(?:{verbs})(?: the)?"), kind)
    for verbs, kind in (
        ("founded", "founder"),
        ("leads|commands", "leader"),
        ("rules|governs|rules over", "ruler"),
        ("owns|runs", "owner"),
        ("serves|works for", "serves"),
        ("worships", "worships"),
        ("joined|joins", "member"),
        ("married|is married to", "spouse"),
        ("divorced", "spouse: broken"),
        ("quit|deserted|resigned from|was expelled from", "member: broken"),
        ("belongs to", "belongs to"),
        ("(?:is |are )?allied with|sided with", "ally"),
        ("betrayed|betrays", "ally: broken"),
        ("hates|despises|is at war with|are at war with", "enemy"),
        ("made peace with", "enemy: resolved"),
        ("loves|is in love with", "loves"),
        ("trained|taught|mentors|mentored", "mentor"),
        ("hired|hires|employs", "employer"),
        ("owes", "owes"),
        ("guards|protects", "protects"),
        ("killed|kills|murdered|slew", "killed"),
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
    return tie(between, other.after, use.subject.category, other.subject.name, lexicon)


def tie(between: str, after: str, category: str, to: str, lexicon: Lexicon) -> Relation | None:
    """From the words between two names and after the second. `category` is the first one's."""
    said, ended = _ENDED.subn("", fold(tidy(between, lexicon)) + " ")
    said, hidden = _SECRETLY.subn("", said)
    kind = _kind(said.strip(), fold(after), lexicon)
    if kind is None or (kind == "located in" and category != "locations"):
        return None
    kind, _, status = kind.partition(": ")
    return Relation(
        to=to,
        type=kind,
        status=status or ("resolved" if ended else "active"),
        visibility="secret" if hidden else "acknowledged",
    )


def _kind(between: str, after: str, lexicon: Lexicon) -> str | None:
    if after.split()[:1] == ["s"]:
        found = _OWNED_NOUN.match(after) if between in ("is", "was", "", "who is") else None
    else:
        found = _NOUN_OF.fullmatch(between)
        kind = next((kind for verbs, kind in _VERBS if verbs.fullmatch(between)), None)
        if kind or not found:
            return kind
    return (
        found[1] if found and (found[1] in lexicon.kinship or found[1] in lexicon.offices) else None
    )
