"""Real files that cannot be bundled. `AUTO_LOREBOOK_SAMPLES` names the folder that holds them."""

import json
import os
from pathlib import Path

import pytest

from auto_lorebook.readers.detect import read_document

SAMPLES = Path(os.environ.get("AUTO_LOREBOOK_SAMPLES", ""))
pytestmark = pytest.mark.skipif(
    not os.environ.get("AUTO_LOREBOOK_SAMPLES"), reason="AUTO_LOREBOOK_SAMPLES is not set"
)


def read(path):
    return read_document(path.read_bytes(), path.name)


@pytest.mark.parametrize("name", ["bom.srt", "empty-cue.srt", "rolling.srt", "false-speakers.txt"])
def test_cases(name):
    cases = SAMPLES / "transcripts/cases"
    turns = [
        {"speaker": t.speaker, "start": t.start, "text": t.text} for t in read(cases / name).turns
    ]
    assert turns == json.loads((cases / "expected.json").read_bytes())[name]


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
    ],
)
def test_public_files(name, format, speakers, warnings):
    public = SAMPLES / "transcripts/public"
    rows = [row.split("\t") for row in (public / "SOURCES.tsv").read_text("utf-8").splitlines()]
    phrase = next(row[-1] for row in rows if row[0] == name)
    document = read(public / name)
    assert (document.format, len(document.warnings)) == (format, warnings)
    assert len({turn.speaker for turn in document.turns} - {None}) == speakers
    assert phrase in " ".join(turn.text for turn in document.turns)


def test_whole_games_keep_every_line_and_speaker():
    games = sorted(SAMPLES.glob("crd3/episodes/*.txt"))
    assert games
    for game in games:
        lines = [f"{turn.speaker}: {turn.text}" for turn in read(game).turns]
        assert lines == game.read_text("utf-8").splitlines()
