"""Joins the windows' replies into one reading. No number in a reply is trusted."""

import re
from collections import Counter
from collections.abc import Sequence

from auto_lorebook.engines.llm.answers import Doubt, FoundClaim, FoundName, WindowReading
from auto_lorebook.engines.llm.reading import Outcome
from auto_lorebook.engines.protocol import Assignment, Failure, Findings
from auto_lorebook.lore.claim import Claim, Name, Segment
from auto_lorebook.lore.entity import DEFAULT_SECTION, Relation, WorldDate
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.transcript import Turn


def gather(assignment: Assignment, outcomes: Sequence[Outcome]) -> Findings:
    findings, names = Findings(), []
    passage: int | None = None
    for window, reply in outcomes:
        if not isinstance(reply, WindowReading):
            findings.failures.append(Failure(window.turns, str(reply)))
            passage = None
            continue
        names += reply.names
        earlier = findings.segments[-1].claims if findings.segments else []
        for segment in _segments(assignment, window.turns, reply, earlier):
            last = findings.segments[-1] if passage == window.passage else None
            # A passage is one segment, and so is a long turn that was read in pieces.
            if last and (assignment.passages or segment.first_turn <= last.last_turn):
                last.last_turn = max(last.last_turn, segment.last_turn)
                last.claims += segment.claims
                last.doubts += segment.doubts
            else:
                findings.segments.append(segment)
            passage = window.passage
    claims = [claim for segment in findings.segments for claim in segment.claims]
    findings.names = _names(assignment, names, claims)
    return findings


def _segments(
    assignment: Assignment, turns: range, reply: WindowReading, earlier: Sequence[Claim]
) -> list[Segment]:
    def within(number: int) -> int:
        return min(max(number - 1, turns[0]), turns[-1])

    titles = {within(found.first_turn): one_line(found.title) for found in reply.segments}
    titles[turns[0]] = titles.pop(min(titles)) if titles else ""
    starts = sorted(titles)
    segments = [
        Segment(first_turn=first, last_turn=after - 1, title=titles[first] or "Untitled")
        for first, after in zip(starts, [*starts[1:], turns.stop], strict=True)
    ]

    def home(number: int) -> Segment:
        return next(s for s in reversed(segments) if s.first_turn <= within(number))

    for doubt in reply.doubts:
        home(doubt.turn).doubts.append(_doubt_text(doubt))
    taken = {(name_key(claim.subject), claim.first_turn) for claim in earlier}
    for found in reply.claims:
        claim = _claim(found, assignment.turns, reply.doubts)
        from_lead_in = (
            found.first_turn <= turns[0] and (name_key(claim.subject), claim.first_turn) in taken
        )
        if claim.text and not from_lead_in and name_key(claim.subject) not in assignment.ignored:
            home(found.first_turn).claims.append(claim)
    return segments


def _doubt_text(doubt: Doubt) -> str:
    what = (
        f'Doubtful name "{doubt.name}"'
        if doubt.kind == "name" and doubt.name
        else f"Doubtful {doubt.kind}"
    )
    return one_line(f"{what}: {doubt.note}")


def _unlabelled(quote: str, said: Sequence[Turn]) -> str:
    """Models sometimes copy a line's number and speaker along with its words."""
    labels = "".join(f"|{re.escape(turn.speaker)}: " for turn in said if turn.speaker)
    return re.sub(rf"(?<!\S)(?:\[\d+\] {labels})", "", one_line(quote))


def _claim(found: FoundClaim, turns: Sequence[Turn], doubts: Sequence[Doubt]) -> Claim:
    first = found.first_turn - 1
    cited = range(first, max(first, min((found.last_turn or 0) - 1, first + 30)) + 1)
    said = turns[cited.start : cited.stop] if first >= 0 else []
    about = [one_line(name) for name in found.about if name.strip()]
    named = set(map(name_key, [found.subject, *about]))
    flags = [
        _doubt_text(doubt)
        for doubt in doubts
        if (
            name_key(doubt.name or "") in named if doubt.kind == "name" else doubt.turn - 1 in cited
        )
    ]
    tie = found.relation
    return Claim(
        text=one_line(found.text),
        subject=one_line(found.subject),
        quote=_unlabelled(found.quote, said),
        first_turn=first if said else None,
        last_turn=first + len(said) - 1 if said else None,
        about=about,
        relation=Relation(to=one_line(tie.to), type=one_line(tie.type).lower() or "related")
        if tie and tie.to.strip()
        else None,
        date=WorldDate(**found.date.model_dump()) if found.date else None,
        section=one_line(found.section).lower() or DEFAULT_SECTION,
        status=found.status,
        status_reason=None
        if found.status == "authoritative"
        else one_line(found.reason or "") or None,
        speaker=None if said and said[0].speaker else one_line(found.speaker or "") or None,
        secret=found.secret or any(turn.secret for turn in said),
        flags=list(dict.fromkeys([*flags, *(turn.doubt for turn in said if turn.doubt)])),
    )


def _names(
    assignment: Assignment, found: Sequence[FoundName], claims: Sequence[Claim]
) -> list[Name]:
    """One entry a name, in the category that most windows gave it."""
    by_key: dict[str, list[FoundName]] = {}
    for name in found:
        by_key.setdefault(name_key(name.name), []).append(name)
    subjects = Counter(name_key(claim.subject) for claim in claims)
    used = (
        n for c in claims for n in (c.subject, *c.about, *([c.relation.to] if c.relation else []))
    )
    spellings = {name_key(name.name): one_line(name.name) for name in found}
    aliased = {name_key(alias) for name in found for alias in name.aliases}
    spellings = {name_key(n): n for n in used if name_key(n) not in aliased} | spellings
    names = []
    for key, spelling in spellings.items():
        seen = by_key.get(key, [])
        aliases = {name_key(a): one_line(a) for name in seen for a in name.aliases if a.strip()}
        categories = Counter(name.category for name in seen).most_common(1)
        importance = max((min(max(name.importance, 1), 3) for name in seen), default=1)
        if spelling and key not in assignment.ignored:
            names.append(
                Name(
                    name=spelling,
                    category=categories[0][0] if categories else "concepts",
                    aliases=[alias for alias_key, alias in aliases.items() if alias_key != key],
                    weight=3 * importance + subjects[key],
                )
            )
    return names
