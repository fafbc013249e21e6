"""Formats, encodings and refusals."""

import gzip
import random

import pytest

from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.readers.detect import read_document
from auto_lorebook.readers.limits import MAX_SOURCE_BYTES

CUE = b"1\n00:00:01,000 --> 00:00:02,000\nVarn fell.\n"


@pytest.mark.parametrize(
    ("data", "name", "format", "suffix"),
    [
        (CUE, "game.txt", "srt", "srt"),
        (b"GM: Hello.\nGM: Roll.", "game.srt", "script", "txt"),
        (b"# Varn\nIt fell.", "notes.txt", "markdown", "md"),
        (b"Varn fell.", "NOTES.MD", "markdown", "md"),
        (b"Varn fell.", "-", "text", "txt"),
    ],
)
def test_content_decides_and_the_name_breaks_ties(data, name, format, suffix):
    document = read_document(data, name)
    assert (document.format, document.suffix) == (format, suffix)


def test_a_given_format_is_obeyed():
    assert read_document(CUE, "a", format="youtube").turns == read_document(CUE, "a").turns
    assert read_document(b"GM: Hi.", "a", format="text").turns[0].text == "GM: Hi."
    with pytest.raises(LoreError, match='Did you mean "markdown"'):
        read_document(CUE, "a", format="markdwn")
    with pytest.raises(FileError, match="no text found when read as srt"):
        read_document(b"Varn fell.", "a", format="srt")


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("Éowa rules the fens.", "cp1252"),
        ("“Zoë’s café” — Señor Müller paid £5…", "cp1252"),
        ("Þórður and Søren met João.", "latin-1"),
        ("Zoë’s café is where Señor Müller sat.", "mac_roman"),
        ("Michał i Władysław idą przez Łódź, są już blisko.", "cp1250"),
        ("Вы находитесь в таверне. На столе горит свеча, за окном слышен шум дождя.", "cp1251"),
        ("女王は夜明けに王冠を隠しました。だれもそれを見つけられませんでした。", "shift_jis"),
        ("Éowa rules the fens.", "utf-16-le"),
        ("Éowa rules the fens.", "utf-16-be"),
    ],
)
def test_a_guess_is_announced_and_can_be_repeated(text, codec):
    document = read_document(text.encode(codec), "a.txt")
    assert document.turns[0].text == text
    assert f"guessed {document.encoding}" in document.warnings[0]
    again = read_document(text.encode(codec), "a.txt", encoding=document.encoding)
    assert (again.turns, again.warnings) == (document.turns, [])


def test_a_stray_byte_does_not_change_the_encoding():
    document = read_document("Éowa rules.\nHer ".encode() + b"\xe2\x80heron.", "a.txt")
    assert [turn.text for turn in document.turns] == ["Éowa rules.", "Her heron."]
    assert document.encoding is None
    assert document.warnings[0].startswith("a.txt:2: dropped bytes")


def test_invisible_differences_go():
    data = "\x1b[31mZoe\u0308\x1b[0m\u00a0\ufefffell.\x1a".encode() + bytes(99)
    assert read_document(data, "a.txt").turns[0].text == "Zoë fell."


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(FileError, match=f'"{encoding}". Try --encoding'):
        read_document(CUE, "a.txt", encoding=encoding)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "blank"),
        (b"1\n00:00:01,000 --> 00:00:02,000\n[Music]\n", "no text"),
        (b"%PDF-1.7\n", "PDF is damaged"),
        (gzip.compress(CUE, mtime=0), "gzip"),
        (random.Random(1).randbytes(4000), "binary"),
        (bytes(4000), "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(FileError, match=rf"^game\.srt: .*{cause}"):
        read_document(data, "game.srt")


def test_an_oversized_file_is_refused():
    with pytest.raises(FileError, match="50 MB"):
        read_document(bytes(MAX_SOURCE_BYTES + 1), "game.srt")
