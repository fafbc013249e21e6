"""A real Whisper model, which is fetched once. These run only beside the public samples."""

import io
import os
import shutil
import time
import wave
import zipfile
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from audio.sounds import ALEX, PRIYA, ingested, samples, saved, silence
from rapidfuzz import fuzz, utils
from support import Terminal, cli

from auto_lorebook.lore.transcript import locator_seconds

pytestmark = pytest.mark.skipif(
    not os.environ.get("AUTO_LOREBOOK_SAMPLES"), reason="AUTO_LOREBOOK_SAMPLES is not set"
)


KEEPER = "Vaelthorn Brannoch is the keeper of the lighthouse."
PRIYAS = "Who keeps the lighthouse on the hill? Then we will row out and see him in the morning."


def is_nearly(heard, said):
    """The model's arithmetic, and so a word here and there, differs between processors."""
    return fuzz.ratio(heard, said, processor=utils.default_process) > 85


@pytest.fixture(autouse=True)
def wiki(table):
    cli("config", "set", "speech.model", "base")
    for name in ("Vaelthorn Brannoch", "Lyte Howse", "Dusque"):
        cli("entities", "new", name, "--category", "characters")


def test_a_recording_becomes_a_fact_that_cites_its_moment(table):
    result = cli("run", saved("game.m4a", samples(ALEX, PRIYA)), "--yes")
    assert "does not tell who is speaking" in result.err
    [fact] = table.facts("Vaelthorn Brannoch")
    assert is_nearly(fact["text"], KEEPER)
    assert locator_seconds(fact["locator"]) == 11
    transcript = table.text(f"sources/{fact['source_id']}/transcript.vtt")
    assert "Lyte" not in transcript and "Dusque" not in transcript
    cli("check")
    assert (
        max(path.stat().st_size for path in table.root.rglob("*") if "sqlite" not in path.name)
        < 50_000
    )
    assert "already" in cli("run", shutil.copy("game.m4a", "copy.m4a"), "--yes").err


def test_craigs_tracks_come_in_order_and_one_key_plays_the_moment(table, tmp_path):
    with zipfile.ZipFile("craig.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(ALEX, ALEX.name)
        archive.write(PRIYA, PRIYA.name)
        archive.write(saved("quiet.flac", silence(20)), "3-june.flac")
    source_id, turns = ingested("craig.zip")
    assert [who for who, _ in groupby(turn["speaker"] for turn in turns)] == [
        "alex",
        "priya",
        "alex",
        "priya",
    ]
    assert is_nearly(" ".join(t["text"] for t in turns if t["speaker"] == "priya"), PRIYAS)
    for stage in (["read", "--yes"], ["plan"], ["extract"]):
        cli(stage[0], source_id, *stage[1:])
    (player := tmp_path / "tools" / "afplay").parent.mkdir()
    player.write_text(
        f'#!/bin/sh\ncp "$1" "{tmp_path}/a" && mv "{tmp_path}/a" "{tmp_path}/heard"\n'
    )
    player.chmod(0o755)
    terminal = Terminal("review", env={"PATH": f"{player.parent}:{os.environ['PATH']}"})
    terminal.sees("p play").press("p", "Playing 0:00:1")
    for _ in range(200):
        time.sleep(0 if Path("heard").exists() else 0.05)
    assert terminal.press("q").ends() == 0
    with wave.open(io.BytesIO(Path("heard").read_bytes())) as sound:
        assert 3 < sound.getnframes() / sound.getframerate() < 6
    _, turns = ingested(shutil.copy("heard", "moment.wav"))
    assert is_nearly(" ".join(turn["text"] for turn in turns), KEEPER)


def test_silence_and_music_give_no_text(table):
    beat = np.arange(8000) / 16000
    notes = [220 * 2 ** (step / 12) for step in (0, 4, 7, 12, 9, 5, 2, 7) * 5]
    tune = [
        sum(np.sin(2 * np.pi * n * k * beat) / k for k in (1, 2, 3)) * np.exp(-3 * beat)
        for n in notes
    ]
    saved("music.mp3", silence(5), (np.concatenate(tune) / 4).astype(np.float32))
    assert "no speech was heard" in cli("ingest", "music.mp3", code=1).err
    assert cli("sources", "list", "--json").json == []
