"""Craig's downloads that come with a transcript, which need no extra and no model."""

import sys
import time
import zipfile
from pathlib import Path

import pytest
from support import cli, needs_posix

from auto_lorebook.pipeline.inputs import craig

INFO = (
    "Recording AbC123\r\n\r\nStart time:\t{start}\r\n\r\nTracks:\r\n"
    "\tKim Lee (kim.lee#0) (100000000000000003)\r\n\tace_1985#0 (100000000000000004)\r\n"
    "\told#1234 (100000000000000005)\r\nNotes:\r\n\t0:12:34: the ferry\r\n"
)
VTT = (
    "WEBVTT\n\nNOTE Created with craig.chat\n\n1\n00:00:01.000 --> 00:00:02.000\n"
    "<v Kim Lee><00:00:01.000><c>Oda</c> <00:00:01.500><c>{verb}.</c></v>\n"
)


def download(name, start="2026-03-02T01:02:11.482Z", verb="rows", **more):
    files = {f"{track}.flac": track + verb for track in ("1-kim_lee", "2-ace_1985", "3-old_1234")}
    files |= {"info.txt": INFO.format(start=start), "raw.dat": "{}"}
    files |= more or {"transcription.vtt": VTT.format(verb=verb)}
    with zipfile.ZipFile(name, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return name


def source(*args):
    [row] = cli("ingest", *args, "--json").json
    return cli("sources", "show", row["source_id"], "--json").json


@pytest.fixture(autouse=True)
def in_new_york_with_no_extra(monkeypatch):
    read_zone = getattr(time, "tzset", lambda: None)  # Windows has none
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "faster_whisper", None)
        patch.setenv("TZ", "EST5")
        read_zone()
        yield
    read_zone()


@needs_posix
def test_its_own_transcript_is_used_with_its_speakers_and_the_local_date(table):
    found = source(download("craig-AbC123-x.flac.zip"))
    assert [(t["speaker"], t["text"]) for t in found["turns"]] == [("Kim Lee", "Oda rows.")]
    info = table.yaml(f"sources/{found['source_id']}/info.yaml")
    assert (str(info["session_date"]), info["title"]) == ("2026-03-01", "Game of 2026-03-01")
    assert [r["speaker"] for r in info["recordings"]] == ["kim.lee", "ace_1985", "old"]
    assert not [path for path in table.files() if path.endswith((".flac", ".zip"))]


def test_unpacked_elsewhere_it_is_the_same_source_and_its_place_is_kept_true(table):
    first = source(download("game.zip"))["source_id"]
    zipfile.ZipFile("game.zip").extractall("unpacked")
    Path("game.zip").unlink()
    assert source("unpacked")["source_id"] == first
    places = [r["place"] for r in table.yaml(f"sources/{first}/info.yaml")["recordings"]]
    assert places == sorted(map(str, Path("unpacked").absolute().glob("*.flac")))


@needs_posix
def test_a_restart_joins_its_evening_and_another_week_does_not(table):
    later = download("a.zip", "2026-03-02T02:02:11.482Z", "sings")
    week = download("c.zip", "2026-03-09T01:00:00Z", "sleeps")
    rows = cli("ingest", later, download("b.zip"), week, "--json").json
    turns = cli("sources", "show", rows[0]["source_id"], "--json").json["turns"]
    assert (len(rows), [turn["text"] for turn in turns]) == (2, ["Oda rows.", "Oda sings."])
    assert "01:00:01.000" in table.text(f"sources/{rows[0]['source_id']}/transcript.vtt")


def test_a_transcript_with_no_times_keeps_its_speakers(table):
    said = {
        "transcription.txt": "Kim Lee: Oda rows.\n\nAce: Where?\n\nKim Lee: North.\n\nAce: Oh.\n"
    }
    turns = source(download("game.zip", **said))["turns"]
    assert [turn["speaker"] for turn in turns] == ["Kim Lee", "Ace"] * 2


def test_each_fault_is_named_and_writes_nothing(table, monkeypatch):
    before = table.files()
    Path("torn.zip").write_bytes(Path(download("game.zip")).read_bytes()[:200])
    with zipfile.ZipFile("notes.zip", "w") as archive:
        archive.writestr("notes.md", "Oda rows.")
    Path("game.m4a").write_bytes(b"x")
    for words, cause in [
        (["torn.zip"], "damaged"),
        (["notes.zip"], "holds no recording"),
        (["game.m4a"], 'pip install "auto-lorebook[audio]"'),
        (["game.zip", "--transcribe"], 'pip install "auto-lorebook[audio]"'),
        (["game.zip", "-", "--parts"], "--parts joins recordings"),
    ]:
        assert cause in cli("ingest", *words, code=1, stdin="Oda rows.").err
    assert "is a recording" in cli("memory", "import", "game.m4a", code=1).err
    monkeypatch.setattr(craig, "MAX_RECORDING_BYTES", 100)
    assert "at most" in cli("ingest", "game.zip", code=1).err
    assert table.files() == before


def test_players_never_learn_where_the_recording_is(table):
    source_id = source(download("zabbit.zip"), "--title", "One")["source_id"]
    cli("sources", "set", source_id, "--shared")
    cli("entities", "new", "Oda", "--category", "characters")
    cli("facts", "add", "Oda", "Oda rows.", "--source", source_id)
    cli("export", "site", "--as", "players", "--output", "site")
    told = [path.read_bytes() for path in Path("site").rglob("*") if path.is_file()]
    told.append(cli("export", "json", "--as", "players").out.encode())
    assert b"Oda rows" in told[-1]
    assert b"zabbit" not in b"".join(told)


@needs_posix
def test_a_folder_of_transcripts_takes_neither_its_notes_for_a_source_nor_the_whole_for_a_track(
    table,
):
    (folder := Path("game")).mkdir()
    (folder / "info.txt").write_text(INFO.format(start="2026-03-02T01:02:11Z"))
    (folder / "transcription.vtt").write_text(VTT.format(verb="rows"))
    assert source("game")["turns"][0]["text"] == "Oda rows."
    (folder / "1-kim.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nOda sings.\n")
    assert [turn["speaker"] for turn in source("game", "--tracks")["turns"]] == ["kim"]
