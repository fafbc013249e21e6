"""The offline engine. The same assignment always gives the same findings.

It works from capitals, English word frequencies, word lists and patterns, in these steps:

1. Turns are cut into sentences. The narrator is found, and announcements and breaks are set aside.
2. Capitalised phrases are names, or rare words where the source has no case. The longer the
   source, the more evidence a name needs: repeats, the narrator's use, an introduction.
3. Titles, first names, nicknames, slips and "known as" become aliases, though Lord Ashby and Lady
   Ashby stay two people. A name's own noun or title, what it is said to be, and the words around
   it vote on its category.
4. Passages are scored. Each that is chosen goes under one subject, with other names in `about`.
   The quote keeps whole sentences, and the claim keeps the part that tells of its subject.
5. Segments are cut at headings and where the vocabulary changes.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from auto_lorebook.engines.offline import matching
from auto_lorebook.engines.offline.claims.proposer import Proposer, mishearing
from auto_lorebook.engines.offline.names.capitals import shortness
from auto_lorebook.engines.offline.names.name_finder import SourceNames
from auto_lorebook.engines.offline.names.subjects import Subject
from auto_lorebook.engines.offline.text.lexicon import (
    Lexicon,
    commonness,
    is_given_name,
    unknown_lists,
)
from auto_lorebook.engines.offline.text.sentences import Script
from auto_lorebook.engines.offline.text.speakers import Speakers
from auto_lorebook.engines.offline.text.topics import TABLE_TALK, Topics
from auto_lorebook.engines.protocol import (
    Assignment,
    Findings,
    PlanAnswers,
    PlanJob,
)
from auto_lorebook.lore.claim import ONLY_A_NAME, RECAP, Claim, Name, Segment
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.sounds import SoundIndex

SHORT = 0.5  # a source is this short, or shorter, if it has no room for idle mentions


class OfflineEngine:
    name = "offline"

    def read(self, assignment: Assignment) -> Findings:
        lexicon = Lexicon(assignment.context.word_lists)
        script = Script(assignment.turns, assignment.passages)
        speakers = [*assignment.speakers, *assignment.context.recurring_speakers]
        table = Speakers(script, speakers, lexicon)
        source_names = SourceNames(assignment, script, table, lexicon)
        proposer = Proposer(assignment, script, table, source_names, lexicon)
        claims = proposer.claims()
        topics = Topics(script, table, source_names, lexicon)
        segments = _segments(assignment, topics, claims, _doubts(script, source_names))
        is_long = shortness(script) < SHORT
        names = _names(source_names.subjects, claims, proposer, is_long, assignment.ignored)
        if topics.is_a_game:
            _make_scenes(segments, topics, {name.name for name in names})
        return Findings(segments, names, unknown_lists(assignment.context.word_lists))

    def plan(self, job: PlanJob) -> PlanAnswers:
        return matching.plan(job, Lexicon())


def _segments(
    job: Assignment, topics: Topics, claims: list[Claim], doubts: dict[int, list[str]]
) -> list[Segment]:
    quoted = [claim.turns for claim in claims]
    starts = [run.start for run in quoted]
    return [
        Segment(
            first_turn=run.start,
            last_turn=run.stop - 1,
            title=topics.title(run),
            claims=claims[bisect_left(starts, run.start) : bisect_left(starts, run.stop)],
            doubts=list(dict.fromkeys(doubt for turn in run for doubt in doubts.get(turn, ()))),
        )
        for run in job.passages or topics.cut(quoted)
    ]


def _make_scenes(segments: list[Segment], topics: Topics, offered: set[str]) -> None:
    for segment in segments:
        if segment.title.partition(":")[0] not in (TABLE_TALK, RECAP):
            cast = topics.cast(range(segment.first_turn, segment.last_turn + 1))
            segment.present, segment.mentioned = (
                [s.name for s in group if s.known or s.name in offered] for group in cast
            )


def _doubts(script: Script, source_names: SourceNames) -> dict[int, list[str]]:
    doubts: dict[int, list[str]] = defaultdict(list)
    for subject, other in _twins(source_names.subjects):
        turn = script.sentences[subject.uses[0].sentence].turn
        doubts[turn].append(f'"{subject.name}" and "{other.name}" sound alike, and may be one name')
    for number, uses in source_names.uses.items():
        doubts[script.sentences[number].turn] += filter(None, map(mishearing, uses))
    return doubts


def _twins(subjects: list[Subject]) -> Iterator[tuple[Subject, Subject]]:
    """New names that sound alike, but are each said too often to be taken for a slip."""
    index, by_key = SoundIndex(), {name_key(subject.name): subject for subject in subjects}
    for key, subject in by_key.items():
        if not subject.known:
            if other := index.nearest(key):
                yield subject, by_key[other]
            index.add(key)


def _names(
    subjects: list[Subject],
    claims: list[Claim],
    proposer: Proposer,
    is_long: bool,
    ignored: frozenset[str],
) -> list[Name]:
    """The claims' names, and the new ones worth offering. Those with most to say come first."""
    weights: dict[str, list[float]] = defaultdict(list)
    for claim in claims:
        weights[claim.subject].append(max(claim.weight, 0))
    used = {name for claim in claims for name in (claim.subject, *claim.about)}
    doubted = {subject.name for subject in subjects if subject.doubt}
    sound = (claim for claim in claims if not claim.flags and claim.subject not in doubted)
    vouched = {name for claim in sound for name in (claim.subject, *claim.about)}
    names = []
    for subject in (s for s in subjects if s.name in used or s.stands_alone):
        name = Name(
            name=subject.name,
            category=subject.category,
            aliases=_aliases(subject, ignored),
            weight=_importance(weights[subject.name], len(subject.uses)),
            flags=[subject.doubt] if subject.doubt else [],
        )
        if not subject.known and (sentence := proposer.telling(subject)):
            name.quote = sentence.text
        if not subject.known and subject.name not in vouched and is_long:
            name.flags = name.flags or [ONLY_A_NAME]
        if name.quote or subject.name in used:
            names.append(name)
    return sorted(names, key=lambda name: -name.weight)


def _importance(weights: list[float], mentions: int) -> float:
    best = sorted(weights, reverse=True)
    lore = sum(weight * 0.3**place for place, weight in enumerate(best[:4]))
    return round(lore + 0.1 * math.log(min(mentions, 20)), 2)


def _aliases(subject: Subject, ignored: frozenset[str]) -> list[str]:
    unwanted = {name_key(subject.name), *subject.misheard}
    return [
        written
        for key, written in subject.spellings.items()
        if key not in unwanted and key not in ignored and _is_distinctive(key, written)
    ]


def _is_distinctive(key: str, written: str) -> bool:
    """Whether a spelling can stand for the name in any later source, as "Empire" cannot."""
    return not written.islower() and (" " in key or commonness(key) < 3.7 or is_given_name(key))
