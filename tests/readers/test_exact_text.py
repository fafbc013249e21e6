"""A PDF keeps its characters, and a text on one line is cited by sentence."""

import io
from pathlib import Path

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject
from readers.makers import pdf
from support import cli

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.transcript import locator, turns_at
from auto_lorebook.readers.detect import read_document

RESOURCES = b"""<</Properties <</P <</ActualText (+)>> >> /Font <</F <</Subtype /Type1
/BaseFont /Helvetica /Encoding <</Differences [2 /f_f_l /T_h /seven.osf /uni0142 /g77 /Asmall]>>
>> >> >>"""
PLUS = r"(a ) Tj /Span <</ActualText <FEFF002B>>> BDC (\001) Tj EMC (1 dagger) Tj"


def drawn(shown, in_form=False):
    def content(text):
        stream = DecodedStreamObject()
        stream.set_data(text.encode())
        return stream

    writer = PdfWriter()
    page, stream = writer.add_blank_page(600, 800), content(f"BT /F 10 Tf 50 700 Td {shown} ET")
    resources = DictionaryObject.read_from_stream(io.BytesIO(RESOURCES), None)
    if in_form:
        stream[NameObject("/Subtype")] = NameObject("/Form")
        stream[NameObject("/Resources")] = resources
        forms = DictionaryObject({NameObject("/X"): writer._add_object(stream)})
        resources, stream = DictionaryObject({NameObject("/XObject"): forms}), content("/X Do")
    page[NameObject("/Resources")] = resources
    page.replace_contents(stream)
    writer.write(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("in_form", [False, True])
@pytest.mark.parametrize(
    ("shown", "text"),
    [
        (PLUS, "a +1 dagger"),
        (r"/Span /P BDC [(\001) 5 (x)] TJ EMC (2 axe) Tj", "+2 axe"),
        ("/S <</ActualText (Varn)>> BDC /I BMC (x) Tj EMC (y) Tj EMC ( fell) Tj", "Varn fell"),
        ("/Figure <</ActualText (O)>> BDC 0 0 9 9 re f EMC (nce) Tj", "Once"),
        ("/S <</ActualText <EFBBBFC3A9>>> BDC (e) Tj EMC (lan) Tj", "élan"),
        (r"(\003e ba\002ed \004 z\005oty \007) Tj", "The baffled 7 złoty a"),
    ],
)
def test_a_pdf_keeps_what_it_states_outside_its_fonts(shown, text, in_form):
    document = read_document(drawn(shown, in_form), "a.pdf")
    assert [turn.text for turn in document.turns] == [text]
    assert (document.format, document.warnings) == ("pdf-mended", [])


@pytest.mark.parametrize("glyph", [r"\001", r"\006"])
def test_a_character_that_cannot_be_recovered_is_named(glyph):
    [warning] = read_document(drawn(f"(a {glyph}1 dagger) Tj"), "a.pdf").warnings
    assert 'missing on page 1, as in "?1"' in warning


def test_a_pdf_with_nothing_to_mend_is_a_plain_pdf():
    document = read_document(pdf(["Varn fell."]), "a.pdf")
    assert (document.format, document.warnings) == ("pdf", [])


def test_a_source_stored_as_pdf_keeps_its_turns():
    assert read_document(drawn(PLUS), "a.pdf", format="pdf").turns[0].text == "a 1 dagger"


@pytest.mark.parametrize("said", ["We walk on. ", "and then we walk ", "私たちは歩く。"])
@pytest.mark.parametrize("lines", [1, 3])
def test_long_lines_are_cited_by_sentence(said, lines):
    text = f"Dr. Quell rows. {said * 500}\n" * lines
    turns = read_document(text.encode(), "a.txt").turns
    assert (turns[0].text, locator(turns[1:3])) == ("Dr. Quell rows.", "sentences 2-3")
    assert turns_at(turns, "sentences 2-3") == range(1, 3)
    assert "".join(turn.text for turn in turns).replace(" ", "") == "".join(text.split())


def test_a_long_line_is_still_no_captions():
    with pytest.raises(FileError, match="no timed cues"):
        read_document(b"We walk on. " * 100, "a.srt")


@pytest.mark.parametrize(
    ("flags", "cited"),
    [([], {"sentence 1", "sentence 62"}), (["--format", "text"], {"line 1"})],
)
def test_citations_of_one_line_verify_however_it_was_stored(table, flags, cited):
    Path("a.txt").write_text(
        f"Oda Brack is the harbourmaster of Varn. {'We walk on. ' * 60}"
        "Irsa Penn is the captain of Greywater."
    )
    cli("run", "a.txt", "--engine", "offline", "--yes", *flags)
    entities = cli("export", "json").json["entities"]
    assert {f["citations"][0]["locator"] for e in entities for f in e["facts"]} == cited
    cli("check")
