"""Says how far a passage can be trusted, and which part of a page it belongs in."""

import re

from auto_lorebook.engines.offline.names.subjects import Use
from auto_lorebook.engines.offline.text import phrases
from auto_lorebook.engines.offline.text.lexicon import Lexicon
from auto_lorebook.engines.offline.text.sentences import Sentence
from auto_lorebook.engines.offline.text.speakers import Speakers
from auto_lorebook.lore.entity import DEFAULT_SECTION, Status
from auto_lorebook.lore.names import name_key

_SECTIONS = [
    (section, re.compile(rf"\b(?:{cues})\b"))
    for section, cues in (
        ("background", "born|grew up|raised|childhood|hails|trained|studied|used to"),
        (
            "history",
            "founded|built|destroyed|died|killed|slew|slain|murdered|dead|ago|war|fled|lost",
        ),
        ("possessions", "owns|carries|wields|keeps an?|belongs to|owes"),
        ("role", "leads|rules|runs|serves|works|commands|governs|kept|in charge|leader|head of"),
        ("description", "hair|beard|skin|tall|wears|wearing|dressed|scar|tattoos?|made of"),
        ("whereabouts", "lives|resides|dwells|staying|last seen|hiding|imprisoned"),
        ("customs", "bans|forbids|custom|tradition|each year|every year|worships?|law"),
        ("geography", r"(?:north|south|east|west)\w*|miles|located|borders|coast|built on"),
    )
]
_SPEAKS = re.compile(r"\b(?:says|said|tells|told|claims|insists|explains|mentions)(?: \w+)? ,? ?$")


def status(
    use: Use, sentence: Sentence, table: Speakers, lexicon: Lexicon
) -> tuple[Status, str | None]:
    label = table.label(sentence)
    guessed = lexicon.guess_cues.found(sentence.words)
    if guessed and not table.narrates(sentence):
        return "speculation", f"a guess by {label}"
    if lexicon.rumour_cues.found(sentence.words):
        return "hearsay", "told as a rumour or at second hand"
    if label and not table.narrates(sentence):
        character = table.character(label)
        if character and name_key(character) in use.subject.spellings:
            return "trustworthy", "said by the character's own player"
        return "hearsay", f"said by {character or label}"
    if _is_spoken(use, sentence) or _SPEAKS.search(f"{use.before} "):
        return "hearsay", "said by a character"
    if any(cue.startswith(("i ", "we ", "my ")) for cue in guessed) or sentence.words[0] in guessed:
        return "speculation", "worded as a guess"
    return "authoritative", None


def _is_spoken(use: Use, sentence: Sentence) -> bool:
    """Whether the name stands in a quotation that holds more than the name."""
    outside = (max(use.start - 6, 0), min(use.end + 3, len(sentence.text) - 1))
    return sentence.quoted_at(use.start) and any(map(sentence.quoted_at, outside))


def section(use: Use, sentence: Sentence, lexicon: Lexicon) -> str:
    if lexicon.rumour_cues.found(sentence.words):
        return "rumours"
    person = use.subject.category == "characters"
    near = [*use.before.split()[-4:], *use.after.split()[:6]]
    if person and any(word in lexicon.kinship for word in near):
        return "relationships"
    if noun := phrases.defined_as(use, lexicon):
        return "role" if person and noun in lexicon.offices else DEFAULT_SECTION
    unfit = ("geography", "customs") if person else ("background", "role", "whereabouts")
    for text in (use.after, use.before):
        hits = [
            (m.start(), n) for n, cues in _SECTIONS if n not in unfit and (m := cues.search(text))
        ]
        if hits:
            return min(hits)[1]
    return DEFAULT_SECTION
