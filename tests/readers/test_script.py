"""Scripts: who is a speaker, and what only looks like one."""

import pytest

from auto_lorebook.readers.detect import read_document


def read(text, name="game.txt"):
    return read_document(text.encode(), name)


def spoken(text):
    document = read(text)
    assert document.format == "script"
    return [(turn.speaker, turn.text) for turn in document.turns]


@pytest.mark.parametrize(
    "shape",
    [
        "{}: {}",
        "{}:{}",
        "{} : {}",
        "{}：{}",
        "**{}:** {}",
        "**{}**: {}",
        "[{}]: {}",
        "- {}: {}",
        "{}:\n{}",
        "\t{}:\t{}\n",
        "[00:01:04] {}: {}",
        "1:04 {}: {}",
        "{} (1:04): {}",
    ],
)
@pytest.mark.parametrize(
    "names", [("GM", "MIRA"), ("gm", "mira"), ("Mira Vale", "Speaker 2"), ("1-мира", "守护者")]
)
def test_the_ways_of_writing_a_label(shape, names):
    speeches = list(zip(names * 2, ["One word: Hollow.", "Why?", "Varn fell.", "Oh."], strict=True))
    assert spoken("\n".join(shape.format(*speech) for speech in speeches)) == speeches


def test_a_time_holds_until_the_next():
    turns = read("[1:00:04] GM: Varn fell.\nMIRA: When?\n1:05:00\n\nGM: At 10:30.").turns
    assert [(t.start, t.text) for t in turns] == [
        (3604, "Varn fell."),
        (3604, "When?"),
        (3900, "At 10:30."),
    ]


def test_unlabelled_lines_continue_the_turn():
    turns = read("GM: Varn fell\nat dawn.\n\nOrm held.\nMIRA: Oh.\nGM: Yes.").turns
    assert [(t.speaker, t.text, t.line, t.last_line) for t in turns[:2]] == [
        ("GM", "Varn fell at dawn.", 1, 2),
        ("GM", "Orm held.", 4, 4),
    ]


def test_fields_and_addresses_are_not_speakers():
    text = "Date: 1 March\nGM: Look.\nLoot: a key\nhttps://a.example\nGM: It says\nVarn: keep out"
    assert spoken(text) == [
        (None, "Date: 1 March"),
        ("GM", "Look. Loot: a key https://a.example"),
        ("GM", "It says Varn: keep out"),
    ]


def test_a_guest_or_a_chorus_may_speak_once():
    turns = spoken("GM: Hi.\nMIRA: Hi.\nGM: Roll.\nMIRA & OSWALD: No!\nALL: Yes!")
    assert [speaker for speaker, _ in turns[3:]] == ["MIRA & OSWALD", "ALL"]


def test_a_label_takes_its_usual_case():
    assert {speaker for speaker, _ in spoken("Mira: A.\nMIRA: B.\nMira: C.")} == {"Mira"}


def test_a_short_exchange_is_a_script():
    assert spoken("GM: Varn fell.") == [("GM", "Varn fell.")]
    assert spoken("Mira: Varn fell.\nOswald: When?")[1] == ("Oswald", "When?")


def test_a_markdown_script_keeps_its_headings_and_secrets():
    text = "# Game 3\n**GM:** Hello.\n**Mira:** Hi.\n%%\nGM: She lies.\n%%\nAnyone?\n**GM:** No."
    document = read(text, "game.md")
    assert (document.format, document.suffix, document.title) == ("script", "md", "Game 3")
    assert [(t.speaker, t.text) for t in document.turns if t.secret] == [("GM", "She lies.")]
    assert document.turns[-2].speaker == "Mira"


def test_one_stray_mark_does_not_make_a_script_markdown():
    text = "GM: I am 100 %% sure.\n" + "MIRA: Roll 2*3 *now*.\nGM: Fine.\n" * 5
    document = read(text)
    assert not any(turn.secret for turn in document.turns)
    assert document.turns[1].text == "Roll 2*3 *now*."


def test_the_fields_of_a_note_are_not_a_conversation():
    text = "## Varn\n**Ruler:** Ysolde\n**Trade:** salt\n## Orm\n**Ruler:** Tam\n**Trade:** wool"
    assert read(text, "towns.md").format == "markdown"
    assert read("Ruler: Ysolde\nTrade: salt").format == "text"
