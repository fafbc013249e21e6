"""What recorders, meeting tools and virtual tables write. `games/` holds one game in each form."""

import base64
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.transcript import locator, turns_at
from auto_lorebook.readers.detect import read_document

HERE = Path(__file__).parent
GAMES = sorted((HERE / "games").iterdir())
CASES = json.loads((HERE / "cases/expected.json").read_bytes())
GAME = [
    ("Mira Vale", 4, "Éowa rules the fens of Varn."),
    ("Oswald", 9, "Since when?"),
    ("Mira Vale", 64, "Her banner bears one word: Hollow."),
    ("Oswald", 70, "We take the goat path."),
]
UNNAMED = ("json3", "whisper-cpp", "whisper-log", "csv.whisper", "panel")
UNTIMED = ("zoom", "foundry", "discord", "sillytavern", "roll20")
RESAVED = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "padded": lambda text: ("\n" + text.replace("\n", " \n") + "\n\n").encode(),
    "trimmed": lambda text: "\n".join(map(str.rstrip, text.split("\n"))).strip().encode(),
}


def read(text, name="game"):
    return read_document((text if isinstance(text, str) else json.dumps(text)).encode(), name)


def said(document):
    return [(turn.speaker, turn.start, turn.text) for turn in document.turns]


def texts(document):
    return [turn.text for turn in document.turns]


def captions(*cues):
    blocks = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n" for n, cue in enumerate(cues))
    return "\n".join(["WEBVTT\n", *blocks])


def segments(*words, **fields):
    return {
        "segments": [{"start": n, "end": n + 1, "text": w, **fields} for n, w in enumerate(words)]
    }


@pytest.mark.parametrize("name", CASES)
def test_cases(name):
    data, expected = (HERE / "cases" / name).read_bytes(), CASES[name]
    if "error" in expected:
        with pytest.raises(FileError, match=expected["error"]):
            read_document(data, name)
    else:
        assert said(read_document(data, name)) == [tuple(turn.values()) for turn in expected]


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.name)
def test_every_form_gives_the_game_however_it_is_named_or_saved(path):
    named, timed = not path.name.startswith(UNNAMED), not path.name.startswith(UNTIMED)
    expected = [(who if named else None, at if timed else None, text) for who, at, text in GAME]
    for how, save in RESAVED.items():
        document = read_document(save(path.read_text("utf-8")), "download.txt")
        assert (document.format, said(document)) == (path.name.partition(".")[0], expected), how
        assert len(document.warnings) == (document.format == "foundry")
    assert 2 in turns_at(document.turns, locator(document.turns[1:3]))


@settings(max_examples=400)
@given(st.sampled_from(GAMES), st.floats(0, 1), st.integers(0, 900), st.binary(max_size=2))
def test_a_damaged_game_is_refused_or_reads_the_same_again(path, where, lost, added):
    data = path.read_bytes()
    at = int(where * len(data))
    data = data[:at] + added + data[at + lost :]
    try:
        first = read_document(data, path.name)
    except FileError:
        return
    stored = f"transcript.{first.suffix}"
    again = read_document(data, stored, format=first.format, encoding=first.encoding)
    assert again.turns == first.turns
    assert all(turn.text == " ".join(turn.text.split()) != "" for turn in first.turns)


KEYS = "segments transcription events messages guild text start end offsets from segs utf8 tStartMs"
KEYS += " words speaker content author id type embeds name mes chat_metadata extra"
shapes = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(["Varn fell.", "", "1", "\ud800\0"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5)
    ),
    max_leaves=12,
)


@settings(max_examples=100)
@given(st.dictionaries(st.sampled_from(KEYS.split()[:5]), st.lists(shapes, max_size=2)))
def test_json_of_any_shape_is_refused_or_read(value):
    for format in ("json3", "whisper", "whisper-cpp", "discord", "sillytavern", "json"):
        with suppress(FileError):
            turns = read_document(json.dumps(value).encode(), "a.json", format=format).turns
            assert all(turn.text.encode() and 0 <= (turn.start or 0) < 1e9 for turn in turns)


def test_rolling_captions_give_each_line_once_even_with_their_padding_trimmed():
    rolling = (
        "WEBVTT\nKind: captions\n\n00:01.000 --> 00:02.990\n \nVarn<00:00:01.400><c> fell</c>\n\n"
        "00:02.990 --> 00:03.000\nVarn fell\n \n\n00:03.000 --> 00:04.990\nVarn fell\n[Music]\n\n"
        "00:04.990 --> 00:05.000\n[Music]\n \n\n00:05.000 --> 00:06.000\n[Music]\ndawn\n"
    )
    for text in (rolling, rolling.replace("\n \n", "\n\n")):
        assert said(read(text)) == [(None, 1, "Varn fell"), (None, 5, "dawn")]
        assert not read(text).warnings


def test_vtt_asides_are_not_speech_and_a_damaged_block_is_reported():
    text = captions("Varn fell.\n\nNOTE so I hear\nfrom Odo\n\nSTYLE\n::cue {}\n\nAt dawn.", "2<3")
    assert texts(read(text)) == ["Varn fell.", "At dawn.", "2<3"]
    assert read(text).warnings == [
        "game:12: this block has no readable time; placed after the cue above."
    ]


def test_whisper_cpp_marks_of_speakers():
    text = captions(
        "(speaker 0) Varn fell.", "(speaker ?) When?", "(speaker 1) Now. [SPEAKER_TURN] No."
    )
    assert [(who, words) for who, _, words in said(read(text))] == [
        ("speaker 0", "Varn fell."),
        (None, "When?"),
        ("speaker 1", "Now."),
        (None, "No."),
    ]


def test_where_every_cue_is_named_any_name_will_do():
    text = captions("Mira Vale: Varn fell.", "odo’s phone: When?", "Mira Vale: Now.")
    assert [turn.speaker for turn in read(text).turns] == ["Mira Vale", "odo’s phone", "Mira Vale"]


def test_highlighted_words_do_not_repeat_their_cue():
    assert texts(read(captions("<u>Varn</u> fell.", "Varn <u>fell.</u>"))) == ["Varn fell."]


def test_a_loop_is_kept_once_and_doubted():
    document = read(
        segments("No, no, no.", "Right, " + "got them, " * 30, "got them, " * 30, "Go.")
    )
    assert texts(document) == ["No, no, no.", "Right, got them,", "Go."]
    assert [bool(turn.doubt) for turn in document.turns] == [False, True, False]
    assert len(document.warnings) == 1
    assert texts(read(segments(*["Varn fell.", "It did."] * 6))) == ["Varn fell.", "It did."]
    assert read(segments("Varn fell.", compression_ratio=24)).turns[0].doubt


def test_a_loop_in_captions_is_doubted_but_kept():
    turns = read(captions("Run!", "Run!", *["The gate is shut."] * 5)).turns
    assert [bool(turn.doubt) for turn in turns] == [False] * 2 + [True] * 5


def test_a_stray_byte_in_otherwise_plain_whisper_cpp_output_is_dropped():
    data = b'{"transcription": [{"offsets": {"from": 0, "to": 9}, "text": "Varn\xe5 fell."}]}'
    document = read_document(data, "game.json")
    assert (texts(document), document.encoding) == (["Varn fell."], None)
    assert "dropped bytes" in document.warnings[0]


def test_the_panel_loses_its_labels_and_keeps_titles_apart():
    document = read(
        "Intro\n0:04\n4 seconds\nVarn fell\n0:09\n3 seconds later it rose\nThe Fens\n"
        "1:041 minute, 4 secondsat dawn\n1:02:07\nwe left"
    )
    assert [(t.start, t.text, t.heading) for t in document.turns] == [
        (4, "Intro", True),
        (4, "Varn fell", False),
        (9, "3 seconds later it rose", False),
        (64, "The Fens", True),
        (64, "at dawn", False),
        (3727, "we left", False),
    ]


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("We meet at 7:30\nBring dice.\nWe stop at 9:30\nOr later.", "text"),
        ("0:04 Mira: Varn fell.\n0:09 Odo: When?\n0:12 Mira: Now.", "script"),
        ("[[Ysolde]] rules, wisely.\n[[Odo]] fishes, badly.\nSo, there.", "markdown"),
        ("00:05:00\nGM: Varn fell. %%She lies.%%\nGM: It rose.", "script"),
        ("Attendees\nMira, Odo\n00:05:00\nMira: Varn fell.\nOdo: When?", "meet"),
        ('[{"name": "Odo", "mes": "Varn fell."}]', "sillytavern"),
        ("{{char}} keeps the light.", "text"),
        ('Mira: "Varn fell,"\n Odo: "When?"', "tasmas"),
        ("0:04\nVarn fell.\n\nTranscribed by https://otter.ai", "otter"),
        ("[1.3.2025, 19:04:10] Nettle\nVarn fell.", "foundry"),
    ],
)
def test_lookalikes_are_told_apart(text, format):
    assert read(text).format == format


def test_discord_cites_ids_and_hides_spoilers():
    messages = [
        {"id": "1100000000000000001", "content": "The heir is ||Odo||.", "author": {"name": "gm"}},
        {"id": "1100000000000000007", "content": "", "embeds": [{"description": "Varn fell."}]},
    ]
    turns = read({"guild": {}, "channel": {}, "messages": messages}).turns
    assert [(t.text, t.secret) for t in turns] == [
        ("The heir is Odo.", True),
        ("Varn fell.", False),
    ]
    assert locator(turns[:1]) == "message 1100000000000000001"


def test_a_broken_chat_line_is_reported_and_the_rest_is_read():
    document = read('{"name":"A","mes":"<think>Hm.</think>Varn fell."}\n{"name":"B","mes":"Wh')
    assert texts(document) == ["Varn fell."]
    assert document.warnings[0].startswith("game:2: this line is invalid JSON")


def test_foundry_keeps_secret_sections_secret():
    log = '[3/1/2025, 7:04:10 PM] GM\n<p>@UUID[Actor.x]{Odo} fishes.</p>\n<section class="secret">'
    turns = read(log + "He spies.</section>").turns
    assert [(t.text, t.secret) for t in turns] == [("Odo fishes.", False), ("He spies.", True)]


def test_roll20_inherits_speakers_and_hides_whispers():
    rows = [
        ("general", '<span class="by">Nettle:</span>Varn fell.'),
        ("general", "At dawn."),
        ("desc", "Rain falls."),
        ("private", '<span class="by">(From Odo):</span>I did it.'),
        ("rollresult private", "<div>rolling 1d20</div><div>16</div>"),
        ("system", "The player link is here."),
    ]
    turns = read("".join(f'<div class="message {kind}">{body}</div>' for kind, body in rows)).turns
    assert [(t.speaker, t.text, t.secret) for t in turns] == [
        ("Nettle", "Varn fell.", False),
        ("Nettle", "At dawn.", False),
        (None, "Rain falls.", False),
        ("Odo", "I did it.", True),
        ("Odo", "rolling 1d20 16", True),
    ]


def test_roll20_packed_archives_are_read_in_order():
    roll = {"type": "gmrollresult", "content": '{"total": 16}', "origRoll": "1d20"}
    page = {
        "b": {".priority": 2, "who": "GM", "type": "whisper", "content": "Éowa lies."},
        "a": {".priority": 1, "who": "Nettle", "type": "general", "content": "Varn fell."},
        "c": {".priority": 3, "who": "GM", **roll},
    }
    packed = base64.b64encode(json.dumps([page], ensure_ascii=False).encode()).decode()
    turns = read(f'<html><script>var msgdata = "{packed}";</script></html>').turns
    assert [(t.speaker, t.text, t.secret) for t in turns] == [
        ("Nettle", "Varn fell.", False),
        ("GM", "Éowa lies.", True),
        ("GM", "rolling 1d20 = 16", True),
    ]
