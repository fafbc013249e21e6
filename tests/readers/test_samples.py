"""Real files that cannot be bundled. `AUTO_LOREBOOK_SAMPLES` names the folder that holds them."""

import pytest

from auto_lorebook.readers.detect import read_document


def read(path):
    return read_document(path.read_bytes(), path.name)


@pytest.mark.parametrize(
    ("name", "format", "speakers", "warnings"),
    [
        ("cr-only.srt", "srt", 0, 0),
        ("gb2312.srt", "srt", 0, 1),
        ("markup.srt", "srt", 0, 0),
        ("missing-timing.srt", "srt", 0, 1),
        ("name-on-change.srt", "srt", 3, 0),
        ("no-indexes.srt", "srt", 0, 0),
        ("utf16le-bom.srt", "srt", 0, 0),
        ("utf32le-bom.srt", "srt", 0, 0),
        ("craig-merged.txt", "script", 3, 0),
        ("obsidian-journal.md", "markdown", 0, 0),
        ("captions-chevrons.vtt", "vtt", 0, 0),
        ("notes.vtt", "vtt", 0, 0),
        ("teams.vtt", "vtt", 2, 0),
        ("voice-classes.vtt", "vtt", 2, 0),
        ("voice-unclosed.vtt", "vtt", 2, 0),
        ("youtube-auto-legacy.vtt", "vtt", 0, 0),
        ("youtube-auto-rolling.vtt", "vtt", 0, 0),
        ("youtube-auto-unpadded.vtt", "vtt", 0, 0),
        ("youtube-no-blank-line.vtt", "vtt", 0, 0),
        ("youtube-append.json3", "json3", 0, 0),
        ("youtube-words.json3", "json3", 0, 0),
        ("whisper-loop.words.json", "whisper", 0, 1),
        ("discord-export.json", "discord", 2, 0),
        ("foundry-tiny.txt", "foundry", 3, 1),
        ("foundry-session.txt", "foundry", 18, 1),
    ],
)
def test_public_files(samples, name, format, speakers, warnings):
    public = samples / "transcripts/public"
    rows = [row.split("\t") for row in (public / "SOURCES.tsv").read_text("utf-8").splitlines()]
    phrase = next(row[-1] for row in rows if row[0] == name)
    document = read(public / name)
    assert (document.format, len(document.warnings)) == (format, warnings)
    assert len({turn.speaker for turn in document.turns} - {None}) == speakers
    assert " ".join(turn.text for turn in document.turns).count(phrase) == 1


def test_whole_games_keep_every_line_and_speaker(samples):
    games = sorted(samples.glob("crd3/episodes/*.txt"))
    assert games
    for game in games:
        lines = [f"{turn.speaker}: {turn.text}" for turn in read(game).turns]
        assert lines == game.read_text("utf-8").splitlines()
