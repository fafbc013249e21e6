"""Folders, standard input, tracks and chapters, through `ingest`."""

import json
from pathlib import Path

import pytest
from readers.makers import docx, paragraph, pdf
from support import cli

from auto_lorebook.lore.transcript import locator

NOVEL = """\
THE SALT ROAD

Chapter 1: The Ferry
Chapter 2: A Bell

Chapter 1: The Ferry

Odo keeps the ferry.
Chapter 2 of his life was dull.

CHAPTER 2: A Bell

The bell rings before a wreck.

Epilogue

Varn fell.
"""


def put(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return name


def cue(second, text):
    return f"1\r\n00:00:{second:02},000 --> 00:00:{second + 2:02},000\r\n{text}\r\n\r\n"


def ingest(*args, **options):
    return [row["source_id"] for row in cli("ingest", *args, "--json", **options).json]


def said(source):
    turns = cli("sources", "show", source, "--json").json["turns"]
    return [(turn["speaker"], turn["start"], turn["text"]) for turn in turns]


def listed(key="title"):
    return [row[key] for row in cli("sources", "list", "--json").json]


def test_a_folder_goes_in_natural_order_and_says_what_was_skipped(table):
    put("notes/day-10.md", "# Arrival\nVarn fell.")
    put("notes/Day-2.md", "# Zenith\nVarn stood.")
    put("notes/more/day-1.txt", "Varn rose.")
    for name in ("map.png", ".env", "broken.json"):
        put(f"notes/{name}", '{"a": ')
    result = cli("ingest", "notes")
    assert listed() == ["Zenith", "Arrival", "day-1"]
    assert all(name in result.err for name in ("map.png", ".env", "broken.json", "invalid JSON"))


def test_one_bad_named_file_writes_nothing(table):
    before = table.files()
    assert "empty" in cli("ingest", put("a.txt", "Varn fell."), put("b.txt", ""), code=1).err
    assert table.files() == before


def test_standard_input(table):
    [source] = ingest("-", stdin=cue(1, "Varn fell."))
    assert source.startswith("srt-")
    assert said(source) == [(None, 1, "Varn fell.")]
    assert "standard input: the file is empty" in cli("ingest", "-", code=1).err


def test_tracks_merge_by_time_and_keep_their_originals(table):
    loop = [{"start": 20 + n, "end": 21 + n, "text": "Odo is the king."} for n in range(6)]
    originals = {
        "1-mira_0.flac.srt": (cue(1, "Zoë &amp; I: 2<3.") + cue(9, "At dawn.")).encode("cp1252"),
        "2-old_tom.words.json": json.dumps({"segments": [{"start": 4, "text": "When?"}, *loop]}),
        "3-radio.vtt": "WEBVTT\n",
    }
    for name, data in {**originals, "2-old_tom.txt": "When?", "info.txt": "Recording"}.items():
        put(f"game/{name}", data)
    [source] = ingest("game", "--tracks")
    assert said(source) == [
        ("mira", 1, "Zoë & I: 2<3."),
        ("old_tom", 4, "When?"),
        ("mira", 9, "At dawn."),
        ("old_tom", 20, "Odo is the king."),
    ]
    sources = table.open().sources
    assert [bool(turn.doubt) for turn in sources.turns(sources.info(source))] == [0, 0, 0, 1]
    before = table.files()
    for name in originals:
        assert before[f"sources/{source}/tracks/{name}"] == Path("game", name).read_bytes()
    assert ingest(*(f"game/{name}" for name in reversed(originals)), "--tracks") == [source]
    assert table.files() == before


def test_a_restarted_recording_is_offset(table):
    put("game/a/1-mira.srt", cue(10, "Varn fell."))
    put("game/b/1-mira.srt", cue(1, "Varn rose."))
    assert "restarted" in cli("ingest", "game", "--tracks").err
    assert said(*ingest("game", "--tracks"))[1][1] == 13
    assert said(*ingest("game", "--tracks", "--offset", "b=1:00:00"))[1][1] == 3601
    put("game/a/info.txt", "Start time:\t2025-03-01T19:00:00.000Z\n")
    put("game/b/info.txt", "Start time:\t2025-03-01T19:10:00.000Z\n")
    assert said(*ingest("game", "--tracks"))[1][1] == 601
    assert "no track" in cli("ingest", "game", "--tracks", "--offset", "c=5", code=1).err
    assert "no times" in cli("ingest", put("odo.txt", "Hello."), "--tracks", code=1).err
    cli("ingest", "game", "--offset", "b=5", code=2)


def test_chapters_are_ordered_sources_that_share_one_original(table):
    sources = ingest(put("novel.txt", NOVEL), "--chapters")
    assert listed() == ["Chapter 1: The Ferry", "CHAPTER 2: A Bell", "Epilogue"]
    assert [text for *_, text in said(sources[2])] == ["Epilogue", "Varn fell."]
    before = table.files()
    assert list(before.values()).count(NOVEL.encode()) == 1
    assert ingest("novel.txt", "--chapters") == sources
    assert table.files() == before
    [whole] = ingest("novel.txt")
    assert [turn for source in sources for turn in said(source)] == said(whole)


def test_a_chapter_ingested_again_later_keeps_its_place(table):
    book = "# Book\n" + "".join(f"## {name}\n### Scene\nVarn fell.\n" for name in "LKJIHGFEDCBA")
    sources = ingest(put("book.md", book), "--chapters", "--source-id", "book")
    assert sources[::11] == ["book-01", "book-12"]
    cli("sources", "remove", "book-01", "--yes")
    for source in sources[1:]:
        table.replace(f"sources/{source}/info.yaml", table.open().now()[:4] + "-", "2001-")
    ingest("book.md", "--chapters", "--source-id", "book")
    assert listed("source_id") == sources


@pytest.mark.parametrize(
    "book",
    [
        pdf(["Chapter 1", "Odo fishes."], ["He rests.", "Chapter 2", "Varn fell."], ["It rose."]),
        pdf(["#Ferry", "Odo fishes."], ["He rests.", "#Bell", "Varn fell."], ["It rose."]),
        pdf(["Odo fishes."], ["Varn fell."], ["It rose."], bookmarks=[("Ferry", 1), ("Bell", 2)]),
    ],
    ids=["titles", "type size", "bookmarks"],
)
def test_pdf_chapters_cite_the_books_pages(table, book):
    _, second = ingest(put("book.pdf", book), "--chapters")
    for cache in ("cold", "warm", "damaged"):
        sources = table.open().sources
        turns = sources.turns(sources.info(second))
        assert [turn.text for turn in turns if "." in turn.text] == ["Varn fell.", "It rose."]
        assert locator(turns) == "pages 2-3"
        if cache == "warm":
            next((table.root / ".wiki-state/cache/turns").iterdir()).write_text("[{")


def test_a_long_preface_is_a_source_and_a_book_without_chapters_stays_whole(table):
    parts = [paragraph("word " * 400), *[paragraph("Ferry", "Heading1"), paragraph("Odo.")] * 2]
    ingest(put("book.docx", docx(*parts)), "--chapters", "--title", "Salt")
    assert listed() == ["Salt: Front matter", "Salt: Ferry", "Salt: Ferry"]
    assert "no chapters" in cli("ingest", put("a.txt", "Varn fell."), "--chapters").err
