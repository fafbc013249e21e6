"""PDF, DOCX, HTML, CSV, JSON and code, and the limits on them."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.makers import docx, paragraph, pdf

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.transcript import locator
from auto_lorebook.readers.detect import read_document


def cited(data, name="download"):
    turns = read_document(data if isinstance(data, bytes) else data.encode(), name).turns
    return [(locator([turn]), turn.text, *["secret"] * turn.secret) for turn in turns]


def test_a_pdf_is_cited_by_page_without_its_running_heads():
    def page(number, *rows):
        return ["The Saltmarch Gazetteer", *rows, str(number)]

    data = pdf(
        page(1, "#Varn", "Maren Vale founded the Tide-", "wardens after the flood."),
        [],
        page(3, "Odo is a half-elf.", "So is his sister, a half-", "elf of note."),
        page(4, "Varn fell.", "It rose."),
        password="",
    )
    assert cited(data) == [
        ("page 1", "Varn"),
        ("page 1", "Maren Vale founded the Tidewardens after the flood."),
        ("page 3", "Odo is a half-elf."),
        ("page 3", "So is his sister, a half-elf of note."),
        ("page 4", "Varn fell."),
        ("page 4", "It rose."),
    ]


def test_a_head_that_changes_with_the_chapter_is_known_by_its_page_number():
    body = ["Varn fell.", "It rose.", "It fell again."]
    heads = ["Chapter 1", "Chapter 1: Varn 12", "Chapter 1: Varn 13", "Chapter 2: Orm 14"]
    turns = cited(pdf(*([head, *body] for head in heads)))
    assert [text for _, text in turns] == ["Chapter 1", *body * 4]


def test_the_labels_of_a_stat_block_are_not_speakers():
    rows = [
        "Melee Attack: a bite.",
        "Hit: It hurts.",
        "It lairs in the fens.",
        "It is old.",
        "Flee.",
    ]
    assert not any(turn.speaker for turn in read_document(pdf(rows * 5), "a").turns)


def test_a_word_document_gives_what_word_shows():
    cells = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in ("Odo", "ferryman"))
    data = docx(
        paragraph("Varn", "Heading1"),
        "<w:p><w:r><w:t>It fe</w:t></w:r><w:del><w:r><w:delText>held</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>ll.</w:t></w:r></w:ins></w:p><w:p/>",
        f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>",
        "<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>Odo spies.</w:t></w:r></w:p>",
    )
    assert cited(data) == [
        ("paragraph 1", "Varn"),
        ("paragraph 2", "It fell."),
        ("paragraph 3", "Odo | ferryman"),
        ("paragraph 4", "Odo spies.", "secret"),
    ]


@pytest.mark.parametrize(
    "speeches",
    [
        ["\nMira Vale   0:04\nVarn fell.", "\nOswald   1:04\nWhen?"],
        ["0:0:4.0 --> 0:0:6.0\nMira Vale\nVarn fell.", "0:1:4.0 --> 0:1:6.0\nOswald\nWhen?"],
        ["00:00:04", "Mira Vale: Varn fell.", "00:01:04", "Oswald: When?"],
    ],
)
def test_a_transcript_inside_a_word_document_keeps_its_speakers(speeches):
    turns = read_document(docx(*map(paragraph, speeches)), "meeting.docx").turns
    assert [(t.speaker, t.start, t.text) for t in turns] == [
        ("Mira Vale", 4, "Varn fell."),
        ("Oswald", 64, "When?"),
    ]


def test_a_page_gives_its_prose_in_the_encoding_it_declares():
    page = (
        '<!DOCTYPE html><meta charset="windows-1251"><title>Варн</title><style>p{}</style>'
        "<nav>Home</nav><h1>Varn</h1><p>Hart &amp; <b>Ham</b>mer\nstands.<p>Варн<!-- old -->"
        "<script>alert(1)</script><table><tr><td>Odo<td>ferryman</table><p hidden>He spies."
    ).encode("cp1251")
    assert read_document(page, "a").title == "Варн"
    assert cited(page) == [
        ("paragraph 1", "Varn"),
        ("paragraph 2", "Hart & Hammer stands."),
        ("paragraph 3", "Варн"),
        ("paragraph 4", "Odo | ferryman"),
        ("paragraph 5", "He spies.", "secret"),
    ]


@pytest.mark.parametrize("mark", ",;\t")
def test_a_table_labels_each_cell(mark):
    table = 'People||\n||\nName|Role|GM notes\nOdo|"ferryman,\nretired"|He spies.\nMaud||\n'
    assert cited(table.replace("|", mark), "people.csv") == [
        ("line 1", "People"),
        ("lines 4-5", "Name: Odo; Role: ferryman, retired"),
        ("lines 4-5", "Name: Odo; GM notes: He spies.", "secret"),
        ("line 6", "Name: Maud"),
    ]


def test_json_keeps_an_objects_values_together():
    text = '{"people": [\n{"name": "Odo", "age": 51,\n"secret": "He spies."},\n{"name": "Maud"}]}'
    assert cited(text) == [
        ("line 2", "people > name: Odo; age: 51"),
        ("line 3", "people > secret: He spies.", "secret"),
        ("line 4", "people > name: Maud"),
    ]
    assert cited(text.replace("\n", ""))[2][0] == "paragraph 3"


def test_code_has_no_speakers_or_markup():
    document = read_document(b"# Odo\nname: *Odo*\nname: Maud\n---\n", "people.YAML")
    assert (document.format, document.suffix) == ("code", "yaml")
    assert [(t.speaker, t.text) for t in document.turns] == [
        (None, "# Odo"),
        (None, "name: *Odo*"),
        (None, "name: Maud"),
    ]


REFUSED = {
    "probably a scan": lambda: ("a.pdf", pdf([], [])),
    "needs a password": lambda: ("a.pdf", pdf(["Varn fell."], password="open")),
    "PDF is damaged": lambda: ("a", pdf(["Varn fell."])[:300]),
    "page 1 unpacks": lambda: ("a.pdf", pdf(["a" * 11_000_000])),
    "not a PDF": lambda: ("a.pdf", b"Access denied."),
    "DOCX is damaged": lambda: ("a", docx(paragraph("Varn fell."))[:-30]),
    "declares a DTD": lambda: ("a", docx(prologue='<!DOCTYPE a [<!ENTITY b "c">]>')),
    "limit of 100 MB": lambda: ("a.docx", docx(" " * 101 * 2**20)),
    "nested more than 200": lambda: ("a.docx", docx("<w:p>" * 9000)),
    "nested more than 200 deep": lambda: ("a.html", b"<html>" + b"<div>" * 9000),
    "nested more": lambda: ("a", b"[" * 9000),
    "invalid JSON: it ends too soon": lambda: ("a.txt", b'{"segments": [{"text": "Varn'),
    "a.json:2: invalid JSON": lambda: ("a.json", b"{\n'name': 'Odo'}"),
    "a.csv:2: invalid CSV": lambda: ("a.csv", b'name,role\nOdo,"ferry\nMaud,keeper\n'),
    "no timed cues": lambda: ("a.srt", b"Too many requests."),
    "no text": lambda: ("a.txt", b"WEBVTT\n\nNOTE nothing yet\n"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_broken_or_oversized_file_is_refused_with_its_cause(cause):
    name, data = REFUSED[cause]()
    with pytest.raises(FileError, match=cause):
        read_document(data, name)


@settings(max_examples=200)
@given(
    st.sampled_from([pdf(["#Varn", "It fell."], bookmarks=[("Varn", 1)]), docx(paragraph("Varn"))]),
    st.integers(8, 1000),
    st.binary(min_size=1, max_size=4),
)
def test_damage_to_a_binary_file_never_crashes(data, at, damage):
    at %= len(data)
    with suppress(FileError):
        assert read_document(data[:at] + damage + data[at + len(damage) :], "a").turns
