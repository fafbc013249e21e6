"""The `read` stage: has an engine draft a source's reading, or draft parts of it again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from auto_lorebook.engines.protocol import Assignment, Findings
from auto_lorebook.lore.claim import Claim, Name, Segment
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.markdown import escape
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import Turn, locator, turns_at
from auto_lorebook.pipeline.bullets import Bullet
from auto_lorebook.pipeline.reading_file import (
    NO_CLAIMS,
    Front,
    Part,
    Reading,
    load_approved,
    load_draft,
    save_draft,
    scene_notes,
    segment_id,
)
from auto_lorebook.pipeline.stages import FAILED
from auto_lorebook.pipeline.standing import standing
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.sources import content_digest
from auto_lorebook.wiki.wiki import Wiki


@dataclass(frozen=True)
class Request:
    """What to read. With nothing set: the whole source, or what failed last time."""

    again: bool = False
    segments: Sequence[str] = ()
    lines: tuple[int, int] | None = None
    hint: str | None = None
    focus: str | None = None


def known_names(wiki: Wiki) -> list[Name]:
    return [
        Name.model_construct(name=e.name, category=e.category, aliases=e.aliases, weight=0)  # type: ignore[arg-type]
        for e in wiki.index.listing()
    ]


def claim_bullet(claim: Claim, turns: Sequence[Turn]) -> Bullet:
    cited = turns[claim.turns.start : claim.turns.stop]
    return Bullet.of(claim, locator(cited) if cited else None)


def current_reading(wiki: Wiki, source_id: str) -> Reading:
    """The draft while any of it is undecided, and after that `reading.md`."""
    draft = load_draft(wiki.folder, source_id)
    return draft if draft.open_parts else load_approved(wiki.folder, source_id) or draft


def drafted_marks(wiki: Wiki, info: SourceInfo, reading: Reading) -> set[str]:
    """The mark of every bullet that an engine has put in this reading."""
    turns = wiki.sources.turns(info)
    claims = (claim for claims in reading.claims.values() for claim in claims)
    marks = {claim_bullet(claim, turns).mark for claim in claims}
    return marks | set(wiki.pending.decisions(info.source_id).drafted.split())


class Read:
    """One request to read, which can be costed before it is run."""

    def __init__(self, wiki: Wiki, info: SourceInfo, request: Request) -> None:
        self._wiki, self._info, self._request = wiki, info, request
        self._turns = wiki.sources.turns(info)
        self._old = current_reading(wiki, info.source_id)
        partial = request.segments or request.lines
        self._whole = not partial and (request.again or not self._old.parts)
        self._redone = [] if self._whole or request.lines else self._parts_to_redo()
        self.assignment = self._assignment() if self._whole or partial or self._redone else None

    def _parts_to_redo(self) -> list[Part]:
        if not self._request.segments:
            return [part for part in self._old.parts if part.state == "failed"]
        parts = {part.id: part for part in self._old.parts}
        wanted = {segment_id(int(n)) if n.isdecimal() else n for n in self._request.segments}
        if missing := sorted(wanted - parts.keys()):
            remedy = f"Give 1 to {len(parts)}." if parts else "Run `read` without --segments first."
            raise LoreError(f"{self._info.title} has no segment {missing[0]}. {remedy}")
        return [part for part in self._old.parts if part.id in wanted]

    def _span(self, part: Part) -> range:
        if part.front.turns and part.front.turns[1] < len(self._turns):
            return range(part.front.turns[0], part.front.turns[1] + 1)
        return turns_at(self._turns, part.locator)

    def _passages(self) -> list[range]:
        if lines := self._request.lines:
            passages = [turns_at(self._turns, f"lines {lines[0]}-{lines[1]}")]
        else:
            passages = [self._span(part) for part in self._redone]
        if not all(passages):
            last = max(self._turns[-1].line, self._turns[-1].last_line)
            raise LoreError(f"Nothing is said there. {self._info.title} has lines 1 to {last}.")
        return passages

    def _assignment(self) -> Assignment:
        wiki, info, request = self._wiki, self._info, self._request
        corrections, context = wiki.sources.corrections(info), wiki.context()
        used = {
            turn.text[fix.start : fix.end]: fix.right
            for turn in self._turns
            for fix in corrections.fixes(turn.text)
        }
        retried = [part.front.attempt + 1 for part in self._redone if part.state != "failed"]
        turns = [replace(turn, text=corrections.apply(turn.text)) for turn in self._turns]
        return Assignment(
            turns=turns,
            source=info,
            context=context,
            speakers=[*info.context.speakers, *context.recurring_speakers],
            known=known_names(wiki),
            ignored=wiki.pending.ignored_names(),
            corrections=list(used.items()),
            passages=self._passages(),
            hint=request.hint,
            focus=request.focus or next((part.front.focus for part in self._redone), None),
            attempt=max(retried, default=0),
            standing=standing(wiki, info, turns),
        )

    def save(self, findings: Findings, engine_name: str) -> None:
        """Keeps what an engine found as draft segments, beside any that it failed on."""
        if not findings.segments or (findings.failures and self._replaces_good_segments()):
            return
        with self._wiki.changing(f"Read {self._info.title}") as draft:
            self._old = current_reading(self._wiki, self._info.source_id)
            reading = self._merged(findings)
            if self._whole or not self._old.parts:
                reading.engine = engine_name
                reading.source_digest = content_digest(self._wiki.sources.content(self._info))
            save_draft(draft, self._info.source_id, reading)
            if struck := self._struck():
                decisions = draft.edit(SourcePaths(self._info.source_id).decisions)
                marks = {*str(decisions.get("drafted") or "").split(), *struck}
                decisions["drafted"] = " ".join(sorted(marks))

    def _replaces_good_segments(self) -> bool:
        replaced = self._old.parts if self._whole else self._redone
        return any(part.state != "failed" for part in replaced)

    def _struck(self) -> set[str]:
        """The marks of drafted bullets that a person has deleted, reworded or skipped."""
        drafted = drafted_marks(self._wiki, self._info, self._old)
        return drafted - {bullet.mark for bullet in self._old.bullets}

    def _merged(self, findings: Findings) -> Reading:
        """The old reading, with the new segments in place of those that were read again."""
        old, redone = self._old, {part.id for part in self._redone}
        replaced = [part for part in old.parts if self._whole or part.id in redone]
        kept = [part for part in old.parts if part not in replaced]
        struck = self._struck() if self._whole else set()
        fresh = [self._part(segment, struck) for segment in findings.segments]
        fresh += [(self._failed(f.turns, f.reason), []) for f in findings.failures]
        fresh.sort(key=lambda pair: self._span(pair[0]).start)
        self._keep_handwritten(replaced, [part for part, _ in fresh])
        pairs = [*((part, old.claims.get(part.id, [])) for part in kept), *fresh]
        pairs.sort(key=lambda pair: (self._span(pair[0]) or range(1 << 60, 1 << 61)).start)
        reading = replace(old, parts=[], claims={}, names=_joined(old.names, findings.names))
        for number, (part, claims) in enumerate(pairs, 1):
            part = Part(part.front.model_copy(update={"segment_id": segment_id(number)}), part.body)
            reading.parts.append(part)
            reading.claims[part.id] = claims
        return reading

    def _keep_handwritten(self, replaced: list[Part], fresh: list[Part]) -> None:
        drafted = drafted_marks(self._wiki, self._info, self._old)
        for part in replaced if fresh else ():
            for bullet in part.bullets:
                at = (turns_at(self._turns, bullet.locator) or self._span(part)).start
                home = next((p for p in fresh if at in self._span(p)), fresh[0])
                if bullet.mark not in drafted and bullet not in home.bullets:
                    home.body = f"{home.body.replace(NO_CLAIMS, '').strip()}\n{bullet.markdown()}\n"

    def _front(self, turns: range, status: str, title: str) -> Front:
        assert self.assignment
        return Front(
            segment_status=status,
            locator=locator(self._turns[turns.start : turns.stop]),
            title=title,
            turns=(turns[0], turns[-1]),
            focus=self.assignment.focus,
            attempt=self.assignment.attempt,
        )

    def _failed(self, turns: range, reason: str) -> Part:
        return Part(self._front(turns, "failed", "Not read"), f"{FAILED} {escape(reason)}\n")

    def _part(self, segment: Segment, struck: set[str]) -> tuple[Part, list[Claim]]:
        turns = range(segment.first_turn, segment.last_turn + 1)
        front = self._front(turns, "draft", segment.title)
        front.speaker = segment.speaker
        bullets = [claim_bullet(claim, self._turns) for claim in segment.claims]
        listed = "\n".join(bullet.markdown() for bullet in bullets if bullet.mark not in struck)
        doubts = [f"> Check: {escape(doubt)}" for doubt in segment.doubts]
        # Lines that are read again for one topic lie across scenes, and make none of their own.
        notes = [] if self._request.lines else scene_notes(segment)
        return Part(
            front, "\n\n".join([*notes, *doubts, listed or NO_CLAIMS]) + "\n"
        ), segment.claims


def _joined(old: list[Name], new: list[Name]) -> list[Name]:
    """A name that is in the reading already stays as it is: a person may have mended it."""
    taken = {name_key(name.name) for name in old}
    ranked = sorted(new, key=lambda name: -name.weight)
    return [*old, *(name for name in ranked if name_key(name.name) not in taken)]
