"""Scores how much a sentence says about a name that will still be true next week."""

import re
from collections.abc import Sequence

from auto_lorebook.engines.offline.names.subjects import Use
from auto_lorebook.engines.offline.text import phrases
from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness, is_past
from auto_lorebook.engines.offline.text.sentences import Sentence

_OPENS_CLAUSE = re.compile(
    r"(?:^|,|\b(?:and|but|that|so|because|know|as|where|say|bet|think|heard|perhaps))(?: ?\bthe)?$"
)
_STATE = re.compile(r"(?:, )?(?:who |which )?(?:is|was|are|were|has|had|have)\b(?! \w+ing\b)")
_ACTING = re.compile(
    r"(?:, who |and \w+ )?(?:is|s|are) (?:(?:now|still|just|currently) )?"
    r"(?!missing)(?:\w{2,}ing|now|still|just|up|in the process)\b"
)
_CLAUSE = re.compile(r"(?:, )?(?:who|which|whose|where)\b")
_CLAUSE_STATES = re.compile(r", (?:who|which) (?:is|was) (?!\w+ing\b)")
_PRESENTED = re.compile(
    r"\b(?:this is|i am|i m|introduces? \w+ as|call (?:me|him|her|it))(?: the)?$"
)
_HABIT = re.compile(r"\w{2,}(?:s|ed) \w+")
_FLEETING = re.compile(
    r"\b(?:going to|gonna|wants? to|wanna|let s|right now|at the moment|as you|i ll|we ll|we should"
    r"|we can|we could|we need|can i|can we|try to|trying to|you guys|you see|you watch|you hear"
    r"|wish|wanted to|yet|should|would|could"
    r"|^you (?:guys |all )?(?:go|get|make|look|walk|head|take|pull|turn)"
    r"|for a second|for a moment|begins? to|starts? to|if)\b"
)
_PERSONAL = frozenset({"i", "me", "we", "us", "you"})
_UNFINISHED = frozenset({"a", "the", "and", "but", "of", "to", "s", "is", "that", "with"})
_BINDING = frozenset(
    {"of", "in", "at", "to", "from", "with", "by", "for", "on", "and", "near", "under"}
)
_DOUBTING = re.compile(r"\b(?:if|unless|whether|not|t|never|think|bet|maybe|guess|says?|said)\b")
_LEANS = re.compile(
    r"(?:(?:and|but|so|well|yeah|oh|no|yes|actually|then) )*"
    r"(?:he|she|his|her|they|their|it|that|these|those|this (?:is|was|will|one)|which|one of them"
    r"|i|my|with|or|because|except)\b"
)
_PLACED = re.compile(
    r"(?:is|s|are|lies|sits|stands) (?:\w+ly |just |right |about |up |down )*"
    r"(?:(?:in|on|at|to) the (?:\w+ )?(?:north|south|east|west|cent|edge|outskirts|heart|coast)"
    r"|north|south|east|west|where|located|situated|\w+ (?:miles|days|blocks?) )"
)
_IS_SO = re.compile(
    r"(?:and |but )?(?:(?:his|her|its|their|my) (?:\w+ ){1,3}?|\w+ )(?:\w+ly |also |still |once )?"
    r"(?:is|s|was|are|re|were|has|had|have|am|m|seemed to)\b"
    r"(?! (?:\w+ly |just |still |now )?"
    r"(?:\w+ing|not|t|like|up|here|there|right|now|in the process)\b)"
)


def link(use: Use, lexicon: Lexicon) -> float:
    """How directly the words around a name tell of it, rather than merely mention it."""
    following = use.after.split()
    if following[:1] == ["s"] and not phrases.defined_as(use, lexicon):
        return 1.5 if any(word in lexicon.kinship for word in following[1:3]) else 0
    leads = bool(_OPENS_CLAUSE.search(use.before))
    defined, named = phrases.defined_as(use, lexicon), phrases.named_as(use, lexicon)
    described = lexicon.kind(phrases.described_as(use, lexicon) or "")
    clause = bool(_CLAUSE.match(use.after))
    verb = phrases.from_verb((use.after.removeprefix(", ") if clause else use.after).split())
    signs = [
        0 if defined is None else (4 if defined else 2.5) * (1 if leads or clause else 0.5),
        0 if named is None else (3.5 if named else 2) - 2 * _says_no_more(use),
        # "The town of Gullwick" is how a place is mentioned, as much as how it is described.
        (1.3 if use.before.endswith(" of") else 2.5) * (described == use.subject.category),
        (3 if leads or clause else 1.5) * _lasts(verb, lexicon),
        (1.5 + 1.5 * use.after.startswith((", of ", "of "))) * bool(_PRESENTED.search(use.before)),
        (2.5 if _CLAUSE_STATES.match(use.after) else 1.5) * clause,
        3 * (leads and use.subject.category == "locations" and is_placed(use.after)),
        2.2 * (use.before in ("", "the") and _is_history(use, verb, lexicon)),
        1.5 * bool(leads and _STATE.match(use.after)),
        1.5 * _is_object(use, lexicon),
        1.3 * (use.before in ("", "the") and bool(_HABIT.match(use.after))),
        0.3 * leads,
    ]
    best, second = sorted(signs, reverse=True)[:2]
    if best < 2 and phrases.is_addressed(use):
        return -2
    acting = use.subject.category != "locations" and _ACTING.match(use.after)
    if acting or lexicon.passing_verbs.size_at(following, 0):
        return best - 1.5
    return best + 0.3 * second + 0.5 * (use.before in ("", "the") and best >= 2)


def _is_history(use: Use, verb: list[str], lexicon: Lexicon) -> bool:
    """Whether the name did something, or had it done to them, as in "Maren brought peace"."""
    deed = verb[0] if len(verb) > 2 and not use.after.startswith(",") else ""
    return is_past(deed) and deed not in lexicon.passing_verbs and deed not in ("wanted", "went")


def is_placed(after: str) -> bool:
    """Whether the words after a name or an "it" say where it lies."""
    return bool(_PLACED.match(after))


def is_state(sentence: Sentence, lexicon: Lexicon) -> bool:
    """Whether a sentence goes on from its first word as "She is" or "She runs" does."""
    verb = phrases.from_verb(sentence.words[1:])
    return bool(_IS_SO.match(" ".join(sentence.words[:9])) or _lasts(verb, lexicon))


def leans(sentence: Sentence) -> bool:
    """Whether a sentence opens with a word that needs what came before."""
    return bool(_LEANS.match(" ".join(sentence.words[:6])))


def _lasts(verb: Sequence[str], lexicon: Lexicon) -> bool:
    """Whether words start with "runs", and not with "runs off"."""
    return lexicon.lasting_verbs.size_at(verb, 0) > lexicon.passing_verbs.size_at(verb, 0)


def _says_no_more(use: Use) -> bool:
    """Whether a sentence is only "A man called Tam"."""
    return not use.after and use.before.count(" ") < 3


def opens_statement(use: Use, lexicon: Lexicon) -> bool:
    """Whether, with no punctuation to say so, a sentence seems to start at this name."""
    verb = _STATE.match(use.after) or lexicon.lasting_verbs.size_at(use.after.split(), 0)
    last = use.before.removesuffix("the").split()[-1:]
    return (
        bool(verb)
        and not use.after.startswith(("who", "which"))
        and (not last or (last[0] not in _BINDING and commonness(last[0]) > 4))
        and not (_DOUBTING.search(use.before) or lexicon.rumour_cues.found(use.before.split()))
    )


def _is_object(use: Use, lexicon: Lexicon) -> bool:
    """Whether the name ends "founded the", "lives in" or "daughter of"."""
    parts = use.before.removesuffix(" the").split()
    if parts[-1:] == ["of"] and len(parts) > 1 and parts[-2] != ",":
        return parts[-2] in lexicon.kinship or parts[-2] in lexicon.offices
    if parts and parts[-1] in ("in", "at", "by", "to", "for", "from"):
        del parts[-1]
    held = use.subject.category == "items" and parts[-1:] in (["has"], ["had"])
    return held or (bool(parts) and parts[-1] in lexicon.lasting_verbs)


def substance(sentence: Sentence, lexicon: Lexicon) -> float:
    """How much a sentence reads like lore, whoever it is about."""
    parts = sentence.words
    score = 0.6 * min(len(lexicon.lasting_verbs.found(parts)), 2)
    score += 0.4 * min(len(set(lexicon.lasting_words.found(parts))), 3)
    score += 0.25 * min(len({word for word in parts if lexicon.kind(word)}), 4)
    score += 0.5 * any(word in lexicon.kinship for word in parts)
    score += 1.0 * bool(lexicon.rumour_cues.found(parts))
    return score - noise(sentence, lexicon) - brevity(parts) - 0.02 * max(0, len(parts) - 45)


def noise(sentence: Sentence, lexicon: Lexicon) -> float:
    """How much a sentence reads like dice, chatter, a question or a passing moment."""
    parts, ending = sentence.words, sentence.text.rstrip("\"”' ")
    score = 1.5 * min(len(lexicon.dice_talk.found(parts)), 3)
    score += 1.0 * len(lexicon.table_talk.found(parts))
    score += 0.6 * min(len(_FLEETING.findall(" ".join(parts))), 3)
    score += 0.5 * min(len(lexicon.passing_verbs.found(parts)), 3)
    score += 0.4 * min(len(lexicon.passing_words.found(parts)), 4)
    score += 0.3 * min(sum(word in _PERSONAL for word in parts), 4)
    score += 3 * is_question(sentence) + 0.5 * ending.endswith("!")
    score += 2.5 * (ending[-1:] not in ".!?" and ending[:1].isupper() and parts[-1] in _UNFINISHED)
    return score + 1.5 * ending.endswith("--") + 0.5 * min(ending.count("-- "), 2)


def brevity(parts: Sequence[str]) -> float:
    """What a sentence loses for being too short to stand alone."""
    return 0.6 * max(0, 6 - len(parts))


def is_question(sentence: Sentence) -> bool:
    return sentence.text.rstrip("\"”' ").endswith(("?", "？", "?!"))
