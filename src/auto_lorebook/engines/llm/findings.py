"""Joins the windows' replies into one reading. No number in a reply is trusted."""

import re
from collections import Counter
from collections.abc import Sequence

from auto_lorebook.engines.llm.answers import (
    Doubt,
    FoundClaim,
    FoundName,
    FoundSegment,
    WindowReading,
)
from auto_lorebook.engines.llm.grounding import supported_sentences
from auto_lorebook.engines.llm.reading import Outcome
from auto_lorebook.engines.protocol import Assignment, Failure, Findings
from auto_lorebook.lore.attributes import LOCATION, OPEN, PROGRESS, attribute_name, usual_word
from auto_lorebook.lore.claim import PARTY, RECAP, Claim, Name, Segment
from auto_lorebook.lore.entity import (
    DEFAULT_SECTION,
    MAJOR,
    MAX_SUMMARY,
    MINOR,
    Category,
    Relation,
    WorldDate,
)
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.relation_types import usual_type
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.lore.wording import key_words, shortened

_UNNAMED = re.compile(r"(\w+)['’]s character\b")


def gather(assignment: Assignment, outcomes: Sequence[Outcome]) -> Findings:
    findings, names = Findings(), []
    passage: int | None = None
    said = (f"{turn.speaker or ''} {turn.text}" for turn in assignment.turns)
    people = (speaker.character or "" for speaker in assignment.speakers)
    grounds = key_words(" ".join([*said, *people, *(n.name for n in assignment.known), PARTY]))
    _name_the_players([reply for _, reply in outcomes if isinstance(reply, WindowReading)])
    for window, reply in outcomes:
        if not isinstance(reply, WindowReading):
            findings.failures.append(Failure(window.turns, str(reply)))
            passage = None
            continue
        names += reply.names
        earlier = findings.segments[-1].claims if findings.segments else []
        for segment in _segments(assignment, window.turns, reply, earlier, grounds):
            last = findings.segments[-1] if passage == window.passage else None
            # A passage is one segment, and so is a scene or a long turn that was read in pieces.
            goes_on = last and last.summary and last.title == segment.title
            if last and (assignment.passages or goes_on or segment.first_turn <= last.last_turn):
                last.last_turn = max(last.last_turn, segment.last_turn)
                last.claims += segment.claims
                last.doubts += segment.doubts
                last.summary = " ".join(filter(None, [last.summary, segment.summary])) or None
                last.present = list(dict.fromkeys([*last.present, *segment.present]))
            else:
                findings.segments.append(segment)
            passage = window.passage
    claims = [claim for segment in findings.segments for claim in segment.claims]
    findings.names = _names(assignment, names, claims, grounds)
    return findings


def _name_the_players(replies: Sequence[WindowReading]) -> None:
    """One window may know only "Kim's character", whom the others name."""
    votes: dict[str, Counter[str]] = {}
    for name in (name for reply in replies for name in reply.names):
        if name.played_by and not _UNNAMED.fullmatch(name.name):
            votes.setdefault(name.played_by.casefold(), Counter())[name.name] += 1

    def name_for(found: re.Match[str]) -> str:
        names = votes.get(found[1].casefold())
        return names.most_common(1)[0][0] if names else found[0]

    def named(text: str) -> str:
        return _UNNAMED.sub(name_for, text)

    for reply in replies:
        reply.doubts = [d for d in reply.doubts if named(d.name or "") == (d.name or "")]
        for name in reply.names:
            name.name = named(name.name)
        for segment in reply.segments:
            segment.summary = segment.summary and named(segment.summary)
            segment.present = list(map(named, segment.present))
        for claim in reply.claims:
            claim.subject, claim.text = named(claim.subject), named(claim.text)
            claim.about = list(map(named, claim.about))
            for attribute in claim.sets:
                attribute.value = attribute.value and named(attribute.value)
            if claim.relation:
                claim.relation.to = named(claim.relation.to)


def _segments(
    assignment: Assignment,
    turns: range,
    reply: WindowReading,
    earlier: Sequence[Claim],
    grounds: set[str],
) -> list[Segment]:
    def within(number: int) -> int:
        return min(max(number - 1, turns[0]), turns[-1])

    found_at = {within(found.first_turn): found for found in reply.segments}
    found_at[turns[0]] = found_at.pop(min(found_at)) if found_at else FoundSegment(first_turn=0)
    starts = sorted(found_at)
    segments = [
        _segment(found_at[first], range(first, after), grounds)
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


def _segment(found: FoundSegment, turns: range, grounds: set[str]) -> Segment:
    title = one_line(found.title)
    segment = Segment(first_turn=turns[0], last_turn=turns[-1], title=title or "Untitled")
    if found.kind == "recap":
        segment.title = f"{RECAP}: {title}" if title and not title.startswith(RECAP) else RECAP
    elif found.kind == "play" and found.summary:
        segment.summary = supported_sentences(found.summary, grounds) or None
        segment.present = [one_line(name) for name in found.present if name.strip()]
    return segment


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
        sets=_attributes(found),
        importance=min(max(found.importance, MINOR), MAJOR),
        relation=Relation(to=one_line(tie.to), type=usual_type(tie.type))
        if tie and tie.to.strip()
        else None,
        date=WorldDate(**found.date.model_dump()) if found.date else None,
        section=_section(found),
        status=found.status,
        status_reason=None
        if found.status == "authoritative"
        else one_line(found.reason or "") or None,
        speaker=None if said and said[0].speaker else one_line(found.speaker or "") or None,
        secret=found.secret or any(turn.secret for turn in said),
        flags=list(dict.fromkeys([*flags, *(turn.doubt for turn in said if turn.doubt)])),
    )


def _attributes(found: FoundClaim) -> dict[str, str]:
    given = {attribute_name(a.name): one_line(a.value or "") for a in found.sets}
    sets = {name: usual_word(name, value) for name, value in given.items() if name and value}
    return {PROGRESS: OPEN} | sets if found.kind == "thread" else sets


def _section(found: FoundClaim) -> str:
    if found.kind in ("event", "thread"):
        return "history"
    if found.kind == "state":
        names = {attribute_name(attribute.name) for attribute in found.sets}
        return "whereabouts" if names == {LOCATION} else "history"
    return one_line(found.section).lower() or DEFAULT_SECTION


def _names(
    assignment: Assignment, found: Sequence[FoundName], claims: Sequence[Claim], grounds: set[str]
) -> list[Name]:
    """One entry a name, in the category that most windows gave it. An unused one must matter."""
    by_key: dict[str, list[FoundName]] = {}
    for name in found:
        by_key.setdefault(name_key(name.name), []).append(name)
    subjects = Counter(name_key(claim.subject) for claim in claims)
    used = [
        n for c in claims for n in (c.subject, *c.about, *([c.relation.to] if c.relation else []))
    ]
    wanted = set(map(name_key, [*used, *(value for c in claims for value in c.sets.values())]))
    fixed: dict[str, Category] = {
        name_key(c.subject): "threads" for c in claims if PROGRESS in c.sets
    }
    fixed[name_key(PARTY)] = "factions"
    labels = {(turn.speaker or "").casefold(): turn.speaker for turn in assignment.turns}
    spellings = {name_key(name.name): one_line(name.name) for name in found}
    aliased = {name_key(alias) for name in found for alias in name.aliases}
    spellings = {name_key(n): n for n in used if name_key(n) not in aliased} | spellings
    names = []
    for key, spelling in spellings.items():
        seen = by_key.get(key, [])
        aliases = {name_key(a): one_line(a) for name in seen for a in name.aliases if a.strip()}
        categories = Counter(name.category for name in seen).most_common(1)
        importance = max((min(max(name.importance, 1), 3) for name in seen), default=1)
        players = Counter(labels.get((name.played_by or "-").casefold()) for name in seen)
        played_by = next(filter(None, (label for label, _ in players.most_common())), None)
        # A window that mentions it in passing knows least about it.
        told = [(name.importance, len(name.summary), name.summary) for name in seen if name.summary]
        summary = max(told)[2] if told else ""
        is_slight = importance == 1 or not (summary or subjects[key])
        is_wanted = importance > 1 or played_by or not wanted.isdisjoint([key, *aliases])
        if spelling and is_wanted and key not in assignment.ignored:
            names.append(
                Name(
                    name=spelling,
                    category=fixed.get(key) or (categories[0][0] if categories else "concepts"),
                    summary=shortened(supported_sentences(summary, grounds), MAX_SUMMARY - 1)
                    or None,
                    played_by=played_by,
                    aliases=[alias for alias_key, alias in aliases.items() if alias_key != key],
                    is_minor=bool(seen) and is_slight and not (played_by or key in fixed),
                    weight=3 * importance + subjects[key],
                )
            )
    return names
