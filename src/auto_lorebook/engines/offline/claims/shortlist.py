"""Chooses among scored passages: the good ones, then a fair one for each subject that has none."""

from collections.abc import Sequence

from auto_lorebook.engines.offline.claims.excerpts import Excerpt
from auto_lorebook.engines.offline.names.subjects import Subject
from auto_lorebook.engines.offline.text.sentences import Script
from auto_lorebook.lore.names import words

GOOD = 3.0  # the score that any passage is proposed at
FAIR = 2.0  # the score that a subject's best passage is proposed at


def shortlist(ranked: Sequence[Excerpt], script: Script, slack: float) -> list[Excerpt]:
    """Each subject's first comes before anyone's second. No passage overlaps or repeats another."""
    firsts: dict[Subject, Excerpt] = {}
    others: list[Excerpt] = []
    taken: set[int] = set()
    said: set[str] = set()
    for passage in ranked:
        subject = passage.use.subject
        if passage.score < (GOOD - slack if subject in firsts else FAIR - 1.5 * slack):
            continue
        wording = " ".join(words(script.text[slice(*passage.kept[0])]))
        places = [at for low, high in passage.kept for at in range(low, high)]
        if wording not in said and taken.isdisjoint(places):
            said.add(wording)
            taken.update(places)
            if firsts.setdefault(subject, passage) is not passage:
                others.append(passage)
    return [*firsts.values(), *others]
