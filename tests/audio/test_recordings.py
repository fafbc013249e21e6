"""Recordings of every kind, through real decoding and voice detection to a server on loopback."""

import shutil
from pathlib import Path

import av
import pytest
import yt_dlp
from audio.sounds import ALEX, PRIYA, ingested, samples, saved, silence
from support import cli, needs_posix

from auto_lorebook.audio import models, playing
from auto_lorebook.lore.errors import LoreError


def starts(turns):
    return [int(turn["start"]) for turn in turns]


def video(name, *, with_sound):
    with av.open(name, "w") as container:
        pictures = container.add_stream("mpeg4", 1, width=32, height=32)
        if with_sound:
            sound = container.add_stream("aac", 16000, layout="mono")
            frame = av.AudioFrame.from_ndarray(samples(PRIYA)[None], "flt", "mono")
            frame.rate = 16000
            container.mux([*sound.encode(frame), *sound.encode(None)])
        container.mux([*pictures.encode(av.VideoFrame(32, 32, "yuv420p")), *pictures.encode(None)])
    return name


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "aac", "m4a", "ogg", "mp4", "mkv"])
def test_every_usual_file_keeps_its_times(transcriber, suffix):
    name = f"game.{suffix}"
    made = video(name, with_sound=True) if suffix in ("mp4", "mkv") else saved(name, samples(PRIYA))
    _, turns = ingested(made)
    assert (starts(turns), turns[0]["text"], turns[0]["speaker"]) == ([7], "Oda rows.", None)


def test_parts_follow_each_other_and_tracks_run_together(transcriber):
    for name, track in {"night part 10.ogg": ALEX, "night part 9.ogg": PRIYA}.items():
        shutil.copy(track, name)
    assert starts(ingested("night part 10.ogg", "night part 9.ogg")[1]) == [7, 22]
    saved("b.flac", samples(ALEX)), saved("a.flac", samples(PRIYA))
    assert starts(ingested("b.flac", "a.flac", "--parts")[1]) == [0, 29]
    saved("Kim.wav", samples(ALEX)), saved("Lee.wav", samples(PRIYA))
    _, turns = ingested("Kim.wav", "Lee.wav", "--tracks", "--offset", "Kim=60")
    assert [(t["speaker"], s) for t, s in zip(turns, starts(turns), strict=True)] == [
        ("Lee", 7),
        ("Kim", 60),
    ]


def test_pieces_fit_the_limit_and_a_failure_resumes_where_it_stopped(table, transcriber):
    cli("config", "set", "speech.upload_limit", "1")
    saved("long.flac", *[samples(ALEX, PRIYA)] * 7)
    transcriber.refuses = lambda call: 401 if len(transcriber.calls) == 3 else None
    assert "config key --speech" in cli("ingest", "long.flac", code=1).err
    [kept] = table.root.rglob("heard.jsonl")
    kept.write_bytes(kept.read_bytes() + b'[9999999, false, null, [["torn')
    cli("config", "key", "--speech", stdin="sesame\n")
    result = cli("ingest", "long.flac")
    assert "Carrying on" in result.err
    calls, turns = (
        transcriber.calls,
        cli("sources", "show", result.out.strip(), "--json").json["turns"],
    )
    assert len(turns) == len(calls) - 1 == len({*starts(turns)}) >= 4
    assert max(len(call["body"]) for call in calls) < 10**6
    assert (calls[-1]["key"], list(table.root.rglob("heard.jsonl"))) == ("Bearer sesame", [])


def test_a_secret_name_is_spelt_right_and_never_sent(table, transcriber):
    table.write(
        "characters/maren.yaml", "entity: Marenna\naliases: [{name: Zabbitha, secret: true}]\n"
    )
    table.write("characters/qorvax.yaml", "entity: Qorvaxian\nsecret: true\n")
    cli("correct", "core vexing", "Qorvaxian", "--yes")
    transcriber.says = "Then Korvaxian met Marena."
    for track, price in ((ALEX, "0.6"), (PRIYA, "0")):  # a free server hears each stretch twice
        cli("config", "set", "speech.price", price)
        transcriber.says += " Yes."
        _, turns = ingested(saved(f"{track.stem}.flac", *[samples(track), silence(1)] * 5))
        assert turns[0]["text"].startswith("Then Qorvaxian met Marenna.")
    prompts = b"".join(call.get("prompt", b"") for call in transcriber.calls).lower()
    assert b"marenna" in prompts
    assert b"qorvax" not in prompts and b"zabbit" not in prompts


def test_nothing_is_sent_past_an_estimate_or_a_limit(table, transcriber):
    assert "about $0.22 at most" in cli("run", ALEX, "--estimate").out
    assert "--max-cost" in cli("run", ALEX, "--max-cost", "0.01", code=1).err
    assert (transcriber.calls, cli("sources", "list", "--json").json) == ([], [])
    assert "cost about $0.0" in cli("ingest", ALEX, "--max-cost", "0.2").err


def test_a_model_server_never_gets_audio(table, server):
    cli("config", "set", "speech.model", str(table.root / "nowhere"))
    assert "is not a folder" in cli("ingest", ALEX, code=1).err
    assert server.calls == []


def test_a_server_that_gives_no_times_is_asked_more_simply(transcriber):
    transcriber.refuses = lambda call: 400 if call["response_format"] != b"json" else None
    assert starts(ingested(PRIYA)[1])[0] == 7


def test_each_fault_is_named_and_writes_nothing(table, transcriber):
    before = table.files()
    Path("junk.mp3").write_bytes(b"junk" * 999)
    Path("empty.wav").touch()
    Path("tiny.mp3").write_bytes(b"ID3")
    Path("torn.m4a").write_bytes(Path(saved("whole.m4a", samples(ALEX))).read_bytes()[:9000])
    Path("list.mp3").write_text(f"ffconcat version 1.0\nfile {shutil.copy(ALEX, 'private.ogg')}\n")
    for name, cause in {
        "junk.mp3": "damaged",
        "empty.wav": "is empty",
        "tiny.mp3": "damaged",
        "torn.m4a": "damaged",
        "list.mp3": "not a recording",
        video("mute.mp4", with_sound=False): "has no audio",
        saved("quiet.flac", silence(30)): "no speech was heard",
        "missing.mp3": "no such file",
    }.items():
        assert cause in cli("ingest", name, code=1).err, name
    assert (table.files(), transcriber.calls) == (before, [])


def test_damage_in_the_middle_costs_only_that_part(transcriber):
    data = bytearray(
        Path(saved("game.flac", samples(ALEX), silence(200), samples(PRIYA))).read_bytes()
    )
    data[20_000:40_000] = bytes(20_000)
    Path("game.flac").write_bytes(data[:-10_000])
    result = cli("ingest", "game.flac")
    assert "is damaged at 0:00:0" in result.err
    assert "Oda rows" in cli("sources", "show", result.out.strip()).out


def test_a_link_to_a_recording_or_to_a_video_with_no_captions(table, transcriber, monkeypatch):
    transcriber.recording, url = PRIYA, f"{transcriber.url}/night.ogg"
    assert "--allow-private" in cli("ingest", url, code=1).err
    source_id, turns = ingested(url, "--allow-private")
    assert (starts(turns), table.yaml(f"sources/{source_id}/info.yaml")["source_url"]) == ([7], url)

    def extract_info(self, _, download):
        sound = {"url": url, "ext": "ogg", "vcodec": "none", "format_id": "0"}
        listing = {"id": "abc-DEF_123", "title": "Session 1", "formats": [sound]}
        return self.process_ie_result(listing | {"extractor": "", "extractor_key": ""}, download)

    monkeypatch.setattr(yt_dlp.YoutubeDL, "extract_info", extract_info)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    transcriber.recording = ALEX
    for _ in range(2):
        assert ingested("https://youtu.be/abc-DEF_123")[0] == "yt-abc-DEF_123"
    assert len(transcriber.calls) == 2
    assert not list(table.root.rglob("sound.*"))


def test_some_of_craigs_tracks_are_one_game_and_a_servers_silence_is_not_kept(transcriber):
    tracks = [shutil.copy(track, ".") for track in (ALEX, PRIYA)]
    Path("info.txt").write_text("Start time:\t2026-03-01T19:02:11Z\n")
    transcriber.says = ""
    assert "by 127.0.0.1" in cli("ingest", *tracks, code=1).err
    transcriber.says = "Oda rows."
    assert [turn["speaker"] for turn in ingested(*tracks)[1]] == ["alex", "priya"]


@needs_posix
def test_a_player_that_fails_says_so(tmp_path, monkeypatch):
    (tmp_path / "mpv").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "mpv").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(playing, "_TIME_TO_FAIL", 30)
    with pytest.raises(LoreError, match="mpv"):
        playing.Player().play(b"")


def test_a_models_size_is_told_before_it_is_fetched(tmp_path, monkeypatch):
    class Listed:
        size = 484_000_000

    def refuse(place, size):
        raise LoreError(f"{place} {size}")

    monkeypatch.setattr(models, "get_hf_file_metadata", lambda url: Listed)
    monkeypatch.setattr(models, "hf_hub_download", lambda *_, **__: pytest.fail("fetched"))
    with pytest.raises(LoreError, match="faster-whisper-small 484000000"):
        models.model_folder("small", tmp_path, refuse)
    with pytest.raises(LoreError, match='Did you mean "small'):
        models.model_folder("smal", tmp_path, refuse)
