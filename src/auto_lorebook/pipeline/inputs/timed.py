"""Puts an evening's parts on one clock, and their words in one transcript."""

from collections.abc import Sequence
from typing import NamedTuple

from auto_lorebook.audio import need_extra
from auto_lorebook.audio.media import Media
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.source import Recording
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.pipeline.inputs.evening import Evening, Part, Tape
from auto_lorebook.pipeline.inputs.tracks import as_captions, placed
from auto_lorebook.pipeline.inputs.upload import Upload
from auto_lorebook.readers.detect import read_document


class Laid(NamedTuple):
    part: Part
    zero: float  # when it starts, on the evening's clock
    tapes: list[tuple[Media, Recording]]


def laid_out(evening: Evening) -> list[Laid]:
    """Each part starts when its recorder says; or else where the one before it ends."""
    laid, end, first = [], 0.0, evening.parts[0].started
    for part in evening.parts:
        zero = (part.started - first).total_seconds() if part.started and first else end
        said = max((t.end or 0 for t in part.transcript.turns), default=0) if part.transcript else 0
        tapes = [(tape.media, _recording(evening, part, tape, zero, said)) for tape in part.tapes]
        end = max([zero + said, *(recording.offset + recording.length for _, recording in tapes)])
        laid.append(Laid(part, zero, tapes))
    return laid


def _recording(evening: Evening, part: Part, tape: Tape, zero: float, said: float) -> Recording:
    media = tape.media
    if part.transcript:  # which needs no extra, and no sound track
        length = said
    else:
        need_extra()
        from auto_lorebook.audio.sound import duration

        length = duration(media)
    return Recording(
        name=media.member or media.name,
        sha256=media.sha256(),
        place=evening.link.url if evening.link else str(media.path.absolute()),
        speaker=tape.speaker,
        offset=round(zero + tape.offset, 3),
        length=round(length, 3),
    )


def as_upload(evening: Evening, parts: Sequence[Laid], heard: Sequence[Turn]) -> Upload:
    """`heard` are the words of the parts that came with no transcript."""
    own = [(part.transcript, zero) for part, zero, _ in parts if part.transcript]
    turns = [
        *heard,
        *(placed(t, zero, t.speaker) for document, zero in own for t in document.turns),
    ]
    if any(turn.start is None for document, _ in own for turn in document.turns):
        if heard:
            problem = "one part's own transcript has no times to join it by. Add --transcribe."
            raise FileError(evening.name, problem)
        said = (f"{turn.speaker}: {turn.text}" if turn.speaker else turn.text for turn in turns)
        data, format = "".join(f"{line}\n" for line in said).encode(), None
    else:
        data, format = as_captions(turns).encode(), "vtt"
    document = read_document(data, "transcript", format=format)
    document.title = evening.title
    recordings = [recording for laid in parts for _, recording in laid.tapes]
    own_id = f"rec-{digest(*sorted(r.sha256 for r in recordings))}" if recordings else None
    link = evening.link
    return Upload(
        evening.name,
        data,
        document,
        own_id=(link and link.own_id) or own_id,
        url=link.url if link else None,
        recordings=recordings,
        position=evening.position,
        in_bulk=evening.in_bulk,
    )
