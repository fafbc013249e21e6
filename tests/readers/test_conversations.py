"""Conversations that are known by their shape, and the notes and data that only resemble them."""

import json
import re

import pytest

from auto_lorebook.lore.transcript import locator
from auto_lorebook.readers.detect import read_document

GAME = [
    ("Mira Vale", 4, "Éowa rules the fens of Varn."),
    ("Oswald", 9, "Since when?"),
    ("Mira Vale", 64, "Her banner bears one word: Hollow."),
    ("Oswald", 70, "We take the goat path."),
]
UNTIMED = [(who, None, text) for who, _, text in GAME]
RULE = "=" * 62
DISCORD = f"{RULE}\nGuild: Table\nChannel: play\n{RULE}\n\n"
SESSION = '<a name="2025-03-01" /><b>Session started at 2025-03-01 / 19:00</b><br />\n'
SAVED = [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8-sig", "\r")]


def read(content, name="game.txt"):
    text = content if isinstance(content, str) else json.dumps(content)
    return read_document(text.encode(), name)


def said(document):
    return [(turn.speaker, turn.start, turn.text) for turn in document.turns if not turn.heading]


def secrets(content):
    return [turn.text for turn in read(content).turns if turn.secret]


def written(shape):
    return "".join(
        shape.format(who=who, text=text, clock=f"{at // 60}:{at % 60:02}", n=n)
        for n, (who, at, text) in enumerate(GAME, 1)
    )


def each(record):
    return [record(*speech) for speech in GAME]


def words(record):
    return [
        record(who, at + n / 4, word)
        for who, at, text in GAME
        for n, word in enumerate(text.split())
    ]


def assert_reads(text, format, expected):
    for codec, line_end in SAVED:
        data = text.replace("\n", line_end).encode(codec)
        document = read_document(data, "download.txt")
        assert (document.format, said(document)) == (format, expected), codec
        again = read_document(data, "stored", format=format, encoding=document.encoding)
        assert again.turns == document.turns


@pytest.mark.parametrize(
    "date",
    [
        "3/1/2025 7:04 PM",
        "01-Mar-25 07:04 PM",
        "01.03.2025 19:04",
        "2025-03-01T19:04:10+00:00",
        "samedi 1 mars 2025 19 h 04",
        "2025. 3. 1. 19.04",
        "1740855850",
    ],
)
@pytest.mark.parametrize("head", ["[DATE] {who} (pinned)", "{who}#0042 [DATE]"])
def test_discords_text_in_any_date_form(date, head):
    body = written(head.replace("DATE", date) + "\n{text}\n\n{{Reactions}}\nfire (2)\n\n")
    assert_reads(f"{DISCORD}{body}{RULE}\nExported 4 message(s)\n{RULE}\n", "headed", UNTIMED)
    assert_reads(body, "headed", UNTIMED)


@pytest.mark.parametrize(
    ("shape", "format", "expected"),
    [
        ("{who}   {clock}{text}\n\n", "headed", GAME),
        ("{who}   {clock} {text}\n", "headed", GAME),
        ("[{clock}] {who}\n{text}\n", "headed", GAME),
        ("{who} ({clock})\n{text}\n\n", "headed", GAME),
        ("{who} — Today at 7:0{n} PM\n{text}\n", "headed", UNTIMED),
        ("[01/03/2025, 19:0{n}:10] {who}: {text}\n", "headed", UNTIMED),
        ("[{who}]\n{text}\n\n", "named", UNTIMED),
        ("{who}\n{text}\n\n", "named", UNTIMED),
        ("{who}\n\n{text}\n\n", "named", UNTIMED),
        ("{who}\n{text}\n", "named", UNTIMED),
        ("{{{clock}}}\n{who}: {text}\n", "braced", GAME),
        ("{{0:0{clock}}} {who}: {text}\n", "braced", GAME),
        ("{who}: {{{clock}}} {text}\n", "braced", GAME),
        ("{who} {{{clock}}}: {text}\n", "braced", GAME),
        ("19:0{n}:10\t From  {who} : {text}\n", "zoom-chat", UNTIMED),
        ("19:0{n}:10 From {who} To Everyone:\n\t{text}\n", "zoom-chat", UNTIMED),
        ("2025-03-01 19:0{n}:10 Von {who} an Alle:\n\t{text}\n\n", "zoom-chat", UNTIMED),
        (
            "<div class=chatlog__message data-message-id=9{n}><div class=chatlog__reply>"
            "<div class=chatlog__reply-author>Odo</div>Before</div>"
            "<span class=chatlog__author>{who}</span><div class='chatlog__content'>{text}"
            "<span class=chatlog__edited-timestamp>(edited)</span></div></div>\n",
            "discord-html",
            UNTIMED,
        ),
        (
            '<div class="chatlog__messages"><span class="chatlog__author-name">{who}</span>\n'
            '<span class="chatlog__timestamp">01-Mar-25</span>'
            '<div class="chatlog__content">{text}</div></div>\n',
            "discord-html",
            UNTIMED,
        ),
        (
            SESSION + '<font color="#000000">{who}: {text}</font><br />\n'
            "<font color=\"#000000\">Effect ['Prone'] -&#62; [to Bandit]</font><br />\n",
            "fantasy-grounds",
            UNTIMED,
        ),
    ],
)
def test_each_shape_gives_the_game_however_it_is_saved(shape, format, expected):
    assert_reads(written(shape), format, expected)


TIMED_JSON = {
    "milliseconds": each(
        lambda who, at, text: {
            "speaker": who,
            "start": at * 1000,
            "end": at * 1000 + 2000,
            "text": text,
        }
    ),
    "no ends": each(lambda who, at, text: {"speaker": who, "start": at * 1000, "text": text}),
    "another key for the speaker": {
        "segments": each(
            lambda who, at, text: {"speakerName": who, "start": at, "end": at, "text": text}
        )
    },
    "clocks": {
        "a": {"b": each(lambda who, at, text: {"Who": who, "Time": f"{at}s", "Line": text})}
    },
    "from and to": each(lambda who, at, t: {"speaker": who, "from": at, "to": at + 2, "text": t}),
    "words beside their copy": {
        "channels": [
            {
                "alternatives": [
                    {
                        "transcript": written("{text} "),
                        "words": words(
                            lambda who, at, word: {
                                "word": "x",
                                "punctuated_word": word,
                                "start": at,
                                "end": at + 0.2,
                                "speaker": who,
                            }
                        ),
                    }
                ]
            }
        ]
    },
    "words in guesses": {
        "items": words(
            lambda who, at, word: {
                "start_time": str(at),
                "speaker_label": who,
                "alternatives": [{"content": word}],
            }
        )
    },
    "words under their speaker": each(
        lambda who, at, text: {
            "speaker": who,
            "elements": [{"value": w, "ts": at, "end_ts": at + 1} for w in text.split()],
        }
    ),
}
CHAT_JSON = {
    "html": each(
        lambda who, _, text: {
            "speaker": {"alias": who},
            "content": f"<p>{text}</p>",
            "timestamp": 1740855850000,
            "whisper": [],
        }
    ),
    "scenes": [{"name": who, "lines": [{"character": who, "text": t}]} for who, _, t in GAME],
    "a channel": {"channel": "play", "messages": each(lambda w, _, t: {"from": w, "body": t})},
    "repeated in runs": each(
        lambda who, _, t: {"user": who, "date": "", "text": t, "blocks": [{"runs": [{"text": t}]}]}
    ),
    "keyed by id": {f"m{at}": {"sender": who, "message": text} for who, at, text in GAME},
}


@pytest.mark.parametrize("layout", [*TIMED_JSON, *CHAT_JSON])
def test_json_of_any_layout(layout):
    text = json.dumps((TIMED_JSON | CHAT_JSON)[layout], indent=1, ensure_ascii=False)
    assert_reads(text, "speech-json", GAME if layout in TIMED_JSON else UNTIMED)


def test_the_date_above_a_teams_transcript_is_no_speech():
    text = "March 1, 2025, 7:00PM\n" + written("{who}   {clock}{text}\n")
    assert said(read(text)) == [(None, None, "March 1, 2025, 7:00PM"), *GAME]


def test_a_chat_on_one_line_is_cited_by_message():
    assert locator(read(CHAT_JSON["html"]).turns[2:3]) == "message 3"


@pytest.mark.parametrize(
    "mark",
    [
        {"whisper": ["u1"]},
        {"isPrivate": True},
        {"type": "whisper"},
        {"to": "Oswald"},
        {"text": "<p class='secret'>Odo spies.</p>"},
        {"text": "||Odo spies.||"},
    ],
    ids=str,
)
def test_a_private_message_in_json_is_secret(mark):
    shown = {"speaker": "GM", "text": "Varn fell.", "to": "everyone", "private": False}
    assert secrets([shown, {"speaker": "GM", "text": "Odo spies."} | mark]) == ["Odo spies."]


@pytest.mark.parametrize(
    "text",
    [
        "19:00:10\t From  GM : Hello.\n19:00:11\t From  GM  to  Pia(Privately) : Odo\nspies.\n",
        "19:00:10 From GM to Pia (direct message):\n\tOdo spies.\n"
        '19:00:20 From Pia to Everyone:\n\tReplying to "Odo sp..."\n\tHello.\n',
        "19:00:10 開始 GM 終了 全員:\n\tHello.\n"
        "19:00:11 開始 GM 終了 Pia(プライベート):\n\tOdo spies.\n",
        "19:00:10 从 GM 对 所有人:\n\tHello.\n19:00:11 从 GM 对 Pia(私聊):\n\tOdo spies.\n",
        "19:00:10 From GM: Ann to Pia(Direct Message):Odo spies.\n",
        "19:00:10 De GM à Tout le monde:\n\tHello.\n19:00:11 De GM à Pia:\n\tOdo spies.\n",
        f"{DISCORD}[3/1/2025 7:04 PM] gm\n||Odo\n\nspies.||\n\n[3/1/2025 7:05 PM] gm\nHello.\n",
        DISCORD.replace("Table", "Direct Messages") + "[3/1/2025 7:04 PM] gm\nOdo spies.\n",
        "<div class=chatlog__content>Hello.</div><div class=chatlog__content>Odo "
        "<span class='spoiler-text spoiler-text--hidden'>spies.</span></div>",
        "<div class=preamble__entry>Direct Messages</div><div class=chatlog__content>Odo spies.",
        f'{SESSION}<font color="#000000">[w] GM -&#62; Pia: Odo spies.</font><br />\n',
        f'{SESSION}<font color="#000000"> -&#62; Pia: Odo spies.</font><br />\n',
        '{"chat": [{"who": "GM", "text": "Hi."}], '
        '"whispers": [{"who": "GM", "text": "Odo spies."}]}',
    ],
)
def test_whispers_spoilers_and_direct_messages_are_secret(text):
    assert secrets(text) == ["Odo spies."]
    assert not any("Odo" in turn.text for turn in read(text).turns if not turn.secret)


@pytest.mark.parametrize(
    ("content", "format"),
    [
        ("Odo\nLooks\nTall.\nWants\nGold!\n\nMaud\nLooks\nShort.\nWants\nPeace!\n", "text"),
        ("Looks\nTall.\n\nWants\nGold.\n\nLooks\nShort.\n\nWants\nPeace.\n", "text"),
        ("[Verse]\nI rode.\n\n[Chorus]\nOh!\n\n[Verse]\nI fell.\n\n[Chorus]\nOh!\n", "text"),
        ("[1204] The flood\nVarn sank.\n\n[1210] The fire\nVarn burned.\n", "text"),
        (
            "Varn (1204)\nIt sank.\nOrm (1205)\nIt rose.\nVarn (1210)\nIt rose.\nOrm (1211)\nGone.",
            "text",
        ),
        ("We meet at 7:30pm.\nThe bell rings at 9:00 sharp.\nMix it {1:20} with water.\n", "text"),
        ("00:01:10 Van Dorn: Hello.\n00:01:15 Van Dorn: Anyone?\n", "script"),
        ([{"name": "Odo", "text": "A miller."}, {"name": "Maud", "text": "A smith."}], "json"),
        (each(lambda who, _, text: {"title": "A book", "author": who, "text": text}), "json"),
        ([{"start": 1204, "text": "The flood."}, {"start": 1210, "text": "The fire."}], "json"),
        ({"lore": "Varn fell. " * 9, "quotes": [{"speaker": "Odo", "text": "Alas."}]}, "json"),
        (
            each(lambda who, at, text: {"speaker": who, "start": at, "end": at + 2, "text": text}),
            "whisper",
        ),
    ],
)
def test_what_only_resembles_a_shape_keeps_its_format(content, format):
    assert read(content).format == format


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        (written("19:0{n} <{who}> {text}\n"), "no speaker was found. Save it as text with `Name"),
        (written("<p>{who} » {text}</p>"), "no speaker was found"),
        ('[{"a": "Odo", "b": "Hello."}]', 'bare data.* "speaker" and "text"'),
    ],
)
def test_lost_speakers_are_reported_unless_the_format_was_given(text, remedy):
    document = read(text)
    assert re.search(remedy, document.warnings[0])
    assert not read_document(text.encode(), "game", format=document.format).warnings


def test_prose_gets_no_such_warning():
    assert not read(written("{text}\n\n")).warnings


@pytest.mark.parametrize("opening", ["", "<?xml version='1.0'?>\n", "<!-- saved -->"])
def test_a_page_is_known_by_its_doctype(opening):
    assert read(f"{opening}<!DOCTYPE html>Varn fell.").format == "html"
