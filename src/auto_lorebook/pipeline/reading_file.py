"""A source's reading on disk: a file a segment while it is a draft, then one `reading.md`."""

import re
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from auto_lorebook.lore.claim import RECAP, Claim, Name, Segment
from auto_lorebook.lore.markdown import escape, unescape
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.pipeline.bullets import (
    Bullet,
    name_bullet,
    parse_bullets,
    parse_names,
    player_bullet,
)
from auto_lorebook.pipeline.stages import FAILED
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.frontmatter import join_page, split_page
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.sources import Sidecar

NO_CLAIMS = "_No claims in this segment._"
SKIPPED = "_Skipped._"

_HEADING = re.compile(r"^## +(?:\[([^\]\n]*)\] *)?(.*)\n?", re.MULTILINE)
_SCENE_NOTE = re.compile(r"^(Summary|Present|Mentioned): (.*)", re.MULTILINE)
_PLAYERS = "Player characters"
_SPEAKER = re.compile(r"\ASpeaker: (.*)\n*")


class Front(Record):
    """The front matter of a segment's file."""

    segment_id: str = ""
    segment_status: str = ""  # draft, failed, accepted or skipped
    locator: str | None = None
    start: str | None = None  # earlier wikis give the locator as two times
    end: str | None = None
    title: str = ""
    speaker: str | None = None
    turns: tuple[int, int] | None = None
    focus: str | None = None
    attempt: int = 0


@dataclass
class Part:
    """One segment of a reading."""

    front: Front
    body: str

    @property
    def id(self) -> str:
        return self.front.segment_id

    @property
    def locator(self) -> str:
        return self.front.locator or "-".join(filter(None, [self.front.start, self.front.end]))

    @property
    def state(self) -> Literal["draft", "failed", "accepted", "skipped"]:
        match self.front.segment_status:
            case "failed" | "accepted" | "skipped" as state:
                return state
        return "draft"

    @property
    def is_open(self) -> bool:
        return self.state == "draft"

    @property
    def scene_notes(self) -> dict[str, str]:
        """Its summary and who is in it, by label. A segment that has any is a scene."""
        return {label: unescape(text.strip()) for label, text in _SCENE_NOTE.findall(self.body)}

    @property
    def is_recap(self) -> bool:
        return self.front.title.partition(":")[0] == RECAP

    @property
    def bullets(self) -> list[Bullet]:
        return [] if self.state == "skipped" else parse_bullets(self.body)


class Bullets(Record):
    """`bullets.yaml`: the engine's claims in full, with the quotes that the Markdown leaves out."""

    names: list[Name] = Field(default_factory=list)
    segments: dict[str, list[Claim]] = Field(default_factory=dict)


class Outline(Record):
    id: str
    locator: str | None = None
    title: str = ""
    speaker: str | None = None


class Structure(Record):
    """`structure.yaml`: how the source was cut up, by which engine, and from what."""

    engine: str | None = None
    source_digest: str | None = None
    segments: list[Outline] = Field(default_factory=list)


class ReadingFront(Record):
    source_id: str | None = None
    engine: str | None = None
    source_digest: str | None = None
    default_speaker: str | None = None
    name_corrections: dict[str, str] = Field(default_factory=dict)


@dataclass
class Reading:
    parts: list[Part] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    claims: dict[str, list[Claim]] = field(default_factory=dict)  # by segment, as drafted
    engine: str | None = None
    source_digest: str | None = None
    preface: str = ""  # what stands above the first segment in `reading.md`

    @property
    def open_parts(self) -> list[Part]:
        return [part for part in self.parts if part.is_open]

    @property
    def bullets(self) -> list[Bullet]:
        return [bullet for part in self.parts for bullet in part.bullets]


def load_draft(folder: Folder, source_id: str) -> Reading:
    paths = SourcePaths(source_id)
    parts = []
    for name in folder.names(paths.segments):
        if name.endswith(".md"):
            path = f"{paths.segments}/{name}"
            front, body = split_page(Front, folder.read(path) or b"", path)
            front.segment_id = name.removesuffix(".md")
            parts.append(Part(front, body))
    parts.sort(key=lambda part: (len(part.id), part.id))
    bullets, made = folder.record(Bullets, paths.bullets), folder.record(Structure, paths.structure)
    return Reading(parts, bullets.names, bullets.segments, made.engine, made.source_digest)


def load_approved(folder: Folder, source_id: str) -> Reading | None:
    """`reading.md` as a person may have edited it, with any drafted claims still at hand."""
    paths = SourcePaths(source_id)
    data = folder.read(paths.reading)
    if data is None:
        return None
    front, body = split_page(ReadingFront, data, paths.reading)
    drafted = folder.record(Bullets, paths.bullets)
    preface, *pieces = _HEADING.split(body)
    reading = Reading([], [], drafted.segments, front.engine, front.source_digest, preface)
    players: dict[str, str] = {}
    for locator, title, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if locator is None and title.strip() == "Names":
            reading.names += parse_names(text, drafted.names)
        elif locator is None and title.strip() == _PLAYERS:
            players |= {bullet.subject: bullet.text for bullet in parse_bullets(text)}
        else:
            reading.parts.append(_approved_part(len(reading.parts) + 1, locator, title, text))
    for name in reading.names:
        name.played_by = players.get(name.name)
    if parse_bullets(preface):
        reading.parts.append(_approved_part(len(reading.parts) + 1, None, "Notes", preface))
        reading.preface = ""
    return reading


def _approved_part(number: int, locator: str | None, title: str, text: str) -> Part:
    speaker = _SPEAKER.match(text := text.strip())
    body = text[speaker.end() :] if speaker else text
    state = "failed" if f"\n{FAILED}" in f"\n{body}" else "accepted"
    front = Front(
        segment_id=segment_id(number),
        segment_status="skipped" if body == SKIPPED else state,
        locator=locator,
        title=unescape(title.strip()),
        speaker=unescape(speaker[1]) if speaker else None,
    )
    return Part(front, f"{body}\n")


def scene_notes(segment: Segment) -> list[str]:
    notes = {
        "Summary": segment.summary,
        "Present": "; ".join(segment.present),
        "Mentioned": "; ".join(segment.mentioned),
    }
    return [f"{label}: {escape(text)}" for label, text in notes.items() if text]


def segment_id(number: int) -> str:
    return f"seg-{number:03}"


def save_part(draft: Draft, source_id: str, part: Part) -> None:
    draft.write(SourcePaths(source_id).segment(part.id), join_page(part.front, part.body))


def save_draft(draft: Draft, source_id: str, reading: Reading) -> None:
    paths = SourcePaths(source_id)
    draft.delete_tree(paths.segments)
    for part in reading.parts:
        save_part(draft, source_id, part)
    outline = [
        Outline(
            id=part.id, locator=part.locator, title=part.front.title, speaker=part.front.speaker
        )
        for part in reading.parts
    ]
    made = Structure(engine=reading.engine, source_digest=reading.source_digest, segments=outline)
    draft.put(paths.structure, made)
    draft.put(paths.bullets, Bullets(names=reading.names, segments=reading.claims))
    if not draft.exists(paths.sidecar):
        draft.edit(paths.sidecar, Sidecar).update(Sidecar().model_dump())


def approved_text(info: SourceInfo, reading: Reading, sidecar: Sidecar) -> str:
    front = ReadingFront(
        source_id=info.source_id,
        engine=reading.engine,
        source_digest=reading.source_digest,
        **sidecar.model_dump(),
    )
    blocks = [reading.preface.strip() or f"# Reading: {escape(info.title)}"]
    for part in reading.parts:
        place = f"[{part.locator}] " if part.locator else ""
        blocks.append(f"## {place}{escape(part.front.title)}")
        blocks += [f"Speaker: {escape(part.front.speaker)}"] if part.front.speaker else []
        blocks.append(SKIPPED if part.state == "skipped" else part.body.strip() or NO_CLAIMS)
    if reading.names:
        blocks += ["## Names", "\n".join(map(name_bullet, reading.names))]
    if players := [name for name in reading.names if name.played_by]:
        blocks += [f"## {_PLAYERS}", "\n".join(map(player_bullet, players))]
    return join_page(front, "\n" + "\n\n".join(blocks) + "\n")
