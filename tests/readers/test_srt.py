"""SubRip files as editors, converters and accidents leave them."""

import pytest

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.detect import read_document

FIRST, SECOND = "00:00:01,000 --> 00:00:02,500", "00:00:03,000 --> 00:00:04,000"


def read(text):
    return read_document(text.encode(), "game.srt")


def spoken(*texts):
    blocks = (f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{t}\n" for n, t in enumerate(texts, 1))
    return [(turn.speaker, turn.text) for turn in read("\n".join(blocks)).turns]


def test_a_cue_is_a_turn_with_its_times_and_lines():
    document = read(f"1\n{FIRST}\nGM: Varn  fell\nat dawn.\n\n2\n{SECOND}\nMira: When?\n")
    assert (document.format, document.suffix, document.warnings) == ("srt", "srt", [])
    assert document.turns == [
        Turn("Varn fell at dawn.", "GM", 1.0, 2.5, line=3, last_line=4),
        Turn("When?", "Mira", 3.0, 4.0, line=8, last_line=8),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n12\n\n{SECOND}\nRun.",
        f"{FIRST}\n12\n{SECOND}\nRun.",
        f"1\n{FIRST}\n12\n2\n{SECOND}\nRun.",
        f"1\n\n{FIRST}\n\n12\n\n\n2\n\n{SECOND}\n\nRun.\n",
        f"\n\n 7 \n {FIRST} X1:0 X2:9\n12\n \n9\n{SECOND}\nRun.\n\n\n",
        "1\n0:0:1.0-->0:0:2,5\n12\n\n2\n00:03.000 -> 00:00:04\nRun.",
        f"1\n{FIRST}\n12\n\n2\n{FIRST}\n\n\n3\n{SECOND}\nRun.",
    ],
    ids=["no numbers", "bare", "no blanks", "double-spaced", "padded", "loose times", "empty cue"],
)
def test_layout_does_not_change_the_turns(text):
    document = read(text)
    assert [(t.start, t.end, t.text) for t in document.turns] == [(1, 2.5, "12"), (3, 4, "Run.")]
    assert document.warnings == []


@pytest.mark.parametrize("timing", ["", "00:00:0x,000 --> 00:00:04,000\n", "00:00:03,000\n"])
def test_a_block_without_a_time_keeps_its_words_and_is_reported(timing):
    document = read(f"1\n{FIRST}\nVarn fell.\n\n2\n{timing}Orm held.\n\n3\n{SECOND}\nRun.")
    assert [t.text for t in document.turns] == ["Varn fell.", "Orm held.", "Run."]
    assert document.turns[1].start == 2.5
    assert [warning.split(" ")[0] for warning in document.warnings] == ["game.srt:5:"]


def test_text_outside_any_cue_is_reported():
    document = read(f"My game\n\n1\n{FIRST}\nVarn fell.\n\nAt dawn.\n\n2\n{SECOND}\nRun.")
    assert [t.text for t in document.turns] == ["Varn fell. At dawn.", "Run."]
    assert [w.split(" ")[0] for w in document.warnings] == ["game.srt:1:", "game.srt:7:"]


def test_warnings_are_bounded():
    warnings = read(f"1\n{FIRST}\nHello.\n\n" + "2\nLost.\n\n" * 50).warnings
    assert len(warnings) == 21
    assert "30 more" in warnings[-1]


def test_a_name_holds_until_the_next_one():
    turns = spoken("Mira: Varn", "fell.", "Oswald: When?", "Mira: At dawn.")
    assert [speaker for speaker, _ in turns] == ["Mira", "Mira", "Oswald", "Mira"]


def test_two_speakers_in_a_cue_get_a_turn_each():
    assert spoken("- Mira: Run!\n- Oswald: Where?") == [("Mira", "Run!"), ("Oswald", "Where?")]


def test_a_colon_in_speech_names_nobody():
    texts = ["We go in.", "It is dark.", "Listen: it hums.", "At 10:30 we leave.", "Fine."]
    assert spoken(*texts) == [(None, text) for text in texts]
    assert spoken("Mira: Hi.", "Listen: it hums.", "Mira: Go.")[1] == ("Mira", "Listen: it hums.")
    assert spoken("Mira: It says\nVarn: keep out.") == [("Mira", "It says Varn: keep out.")]


def test_chevrons_change_to_an_unnamed_speaker():
    assert spoken("MIRA: Who? &gt;&gt; Brenna.") == [("MIRA", "Who?"), (None, "Brenna.")]


def test_styling_goes_and_speech_stays():
    text = '{\\an8}<font color="red"><i>Hart &amp; Hammer</i></font> 2<3,5>1 &copy [Music]'
    assert spoken(text) == [(None, "Hart & Hammer 2<3,5>1 &copy")]


def test_rolling_captions_say_each_line_once():
    cues = [
        ("01,000", "02,990", " \nring the bell"),
        ("02,990", "03,000", "ring the bell\n "),
        ("03,000", "05,990", "ring the bell\nring the bell"),
        ("05,990", "06,000", "ring the bell\n "),
        ("06,000", "07,990", "ring the bell\nand wait"),
    ]
    document = read("".join(f"1\n00:00:{a} --> 00:00:{b}\n{text}\n\n" for a, b, text in cues))
    assert [(t.start, t.text) for t in document.turns] == [
        (1, "ring the bell"),
        (3, "ring the bell"),
        (6, "and wait"),
    ]
    assert document.warnings == []


def test_people_may_repeat_themselves():
    assert spoken("Run!", "Run!", "Run!\nNow!") == [(None, "Run!")] * 2 + [(None, "Run! Now!")]
