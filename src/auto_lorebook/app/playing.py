"""Plays the moment that a citation quotes."""

from pathlib import Path

from auto_lorebook.audio import need_extra
from auto_lorebook.audio.media import Media
from auto_lorebook.audio.playing import Player as Player
from auto_lorebook.lore.entity import Citation
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import moment_url
from auto_lorebook.lore.transcript import clock, turns_at
from auto_lorebook.wiki.wiki import Wiki

_MARGIN, _LONGEST = 0.6, 45.0  # seconds


def can_play(wiki: Wiki, citation: Citation) -> bool:
    source_id = citation.source_id or ""
    return wiki.sources.has(source_id) and bool(wiki.sources.info(source_id).recordings)


def play(wiki: Wiki, citation: Citation, player: Player) -> str:
    """Starts it, and returns what to say of that."""
    info = wiki.sources.info(citation.source_id or "")
    turns = wiki.sources.turns(info)
    cited = [turns[n] for n in turns_at(turns, citation.locator) if turns[n].start is not None]
    if not cited:
        raise LoreError("This cites no moment of the recording.")
    start = max((cited[0].start or 0) - _MARGIN, 0)
    end = min(max(turn.end or start for turn in cited) + _MARGIN, start + _LONGEST)
    need_extra()
    from auto_lorebook.audio.sound import as_wav, clip

    recordings = [r for r in info.recordings if r.offset < end and start < r.offset + r.length]
    voices = {turn.speaker for turn in cited}
    clips = []
    for recording in [r for r in recordings if r.speaker in voices] or recordings:
        if not (path := Path(recording.place)).is_file():
            if link := moment_url(info, citation.locator):
                return f"The recording is not on this machine. It is at {link}"
            raise LoreError(
                f"The recording is no longer at {path}. Ingest it again from its new place."
            )
        media = Media(path, recording.name if path.suffix.lower() == ".zip" else None)
        clips.append(clip(media, start - recording.offset, end - recording.offset))
    if not clips:
        raise LoreError("No recording covers this moment.")
    player.play(as_wav(sum(clips[1:], clips[0])))
    return f"Playing {clock(start)} to {clock(end)}."
