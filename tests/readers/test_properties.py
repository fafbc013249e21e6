"""What holds for every file, whatever is in it."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import auto_lorebook
from auto_lorebook.lore.errors import FileError
from auto_lorebook.readers.detect import FORMATS, read_document

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
TIMING = "00:00:01,000 --> 00:00:02,000"
PIECES = [
    *"\n\n\n\r\t :*_`[]()<>&#|-=\\1é\u0301",
    *("\n\n", "GM: ", "Mira: ", "Varn fell.", f"\n{TIMING}\n", "[0:04] ", "%%", "<!--", "-->"),
    *("```", "\n---\n", "\n# ", "> [!secret] ", "[[a|", "[a](", "**", "<i ", "&#10;", ">> ", "{\\"),
]
jumbles = st.lists(st.sampled_from(PIECES), max_size=40).map(lambda parts: "".join(parts).encode())
words = st.lists(st.sampled_from(["Varn", "fell.", "Zoë", "12", "守护", "it’s"]), min_size=1)
speeches = st.lists(st.tuples(st.sampled_from(["GM", "ÉOWA"]), words.map(" ".join)), min_size=1)


@seeded
@given(jumbles | st.binary(max_size=60), st.sampled_from([None, *FORMATS]))
def test_any_file_is_refused_or_reads_the_same_again(data, format):
    try:
        document = read_document(data, "game.md", format=format)
    except FileError:
        return
    again = read_document(data, "stored", format=document.format, encoding=document.encoding)
    assert again.turns == document.turns
    lines = [turn.line for turn in document.turns]
    assert lines == sorted(lines)
    for turn in document.turns:
        assert turn.text == " ".join(turn.text.split()) != ""
        assert 1 <= turn.line <= turn.last_line


@seeded
@given(
    speeches,
    st.sampled_from(["{}: {}\n", f"1\n{TIMING}\n{{}}: {{}}\n\n"]),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
)
def test_speeches_survive_any_way_of_saving(said, shape, codec, line_end):
    text = "".join(shape.format(*speech) for speech in said)
    document = read_document(("\ufeff" + text.replace("\n", line_end)).encode(codec), "game")
    assert [(turn.speaker, turn.text) for turn in document.turns] == said
    assert document == read_document(text.encode(), "game")


@pytest.mark.parametrize("piece", sorted(set(PIECES) - {f"\n{TIMING}\n"}), ids=ascii)
def test_a_long_run_of_anything_is_read_to_its_end_or_refused(piece):
    data = f"1\n{TIMING}\nGM: a{piece * (20_000 // len(piece))}z".encode()
    for format in FORMATS:
        with suppress(FileError):
            turns = read_document(data, "game", format=format).turns
            assert format != "text" or turns[-1].text.endswith("z")


def test_no_pattern_has_a_possessive_group():
    """Python before 3.11.5, as in Debian 12, matches those wrongly. Use an atomic group."""
    source = Path(auto_lorebook.__file__).parent
    patterns = (
        (path.name, line)
        for path in source.rglob("*.py")
        for line in re.findall(r"""\brf?["'].*""", path.read_text("utf-8"))
    )
    assert [
        found for found in patterns if re.search(r"(?<!\\)\)([*+?]|\{[\d,]+\})\+", found[1])
    ] == []
