"""Plain text and Markdown: paragraphs, markup and secrets."""

import pytest

from auto_lorebook.readers.detect import read_document


def read(text, name="notes.md"):
    return read_document(text.encode(), name)


def test_plain_text_rejoins_only_wrapped_sentences():
    turns = read("Varn\nIt fell at\ndawn.\nOrm held.\n\n- salt\n- wool", "notes.txt").turns
    assert [(t.text, t.line, t.last_line) for t in turns] == [
        ("Varn", 1, 1),
        ("It fell at dawn.", 2, 3),
        ("Orm held.", 4, 4),
        ("- salt", 6, 6),
        ("- wool", 7, 7),
    ]


def test_endless_unpunctuated_text_still_has_narrow_citations():
    turns = read("and then we went on\n" * 500, "notes.txt").turns
    assert max(len(turn.text) for turn in turns) < 1200


def test_front_matter_and_code_are_left_out_but_counted():
    document = read('---\ntitle: "Towns"\n---\n## Varn\n````x\n# No\n```\n````\nOrm\n===\nIt held.')
    assert document.title == "Towns"
    assert [(t.text, t.line, t.heading) for t in document.turns] == [
        ("Varn", 4, True),
        ("Orm", 9, True),
        ("It held.", 11, False),
    ]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Ruled by [[Ysolde|the queen]].", "Ruled by the queen."),
        ("See [[Towns/Varn#Walls]] ![[map.png]] ![x](a.png)", "See Varn"),
        ("[Varn](https://a.example/V_(town)) fell[^1].", "Varn fell."),
        ("**Bold**, *thin*, _low_, ==lit==, `code`", "Bold, thin, low, lit, code"),
        (r"2 * 3 * 4, a_b_c, 2<3, \*so\*\!", "2 * 3 * 4, a_b_c, 2<3, *so*!"),
        ("> - [x] Varn ~~held~~ fell", "Varn ~~held~~ fell"),
        ("|---|---|\n| Varn | salt |", "Varn | salt"),
        ("---\nVarn fell.\n\n---", "Varn fell."),
    ],
)
def test_markup_gives_way_to_the_words(written, shown):
    assert [turn.text for turn in read(written).turns] == [shown]


@pytest.mark.parametrize(
    "text",
    [
        "Open. %%Hidden.%% Open.",
        "Open. <!-- Hidden.\n\n# Hidden.\nHidden. --> Open.",
        "Open.\n> [!spoiler]- Hidden.\n> Hidden.\n>\n> > [!note] Hidden.\nHidden.\n\nOpen.",
        "> [!note] Open.\n> > [!GM]\n> > Hidden.\n>\n> Open.",
        "- > [!secret] Hidden.\n  > Hidden.\n\nOpen.",
        "> [!secret]\n> ```\n> code\n> ```\n> Hidden.\n# Open.",
        "Open. `%%`\n\n%%Hidden words.%%\n\nOpen.",
    ],
)
def test_secrets_are_marked_and_never_share_a_turn(text):
    turns = read(text).turns
    assert " ".join(t.text for t in turns if t.secret).count("Hidden") == text.count("Hidden")
    assert " ".join(t.text for t in turns if not t.secret).count("Open") == text.count("Open")


def test_a_secret_heading_is_not_the_title():
    assert read("%%\n# She lies\n%%\n# Varn").title == "Varn"


@pytest.mark.parametrize("opener", ["```", "%%"])
def test_what_is_never_closed_is_reported(opener):
    document = read(f"Varn fell.\n{opener}\nOrm held.")
    assert [turn.text for turn in document.turns if not turn.secret] == ["Varn fell."]
    assert document.warnings[0].startswith("notes.md:2: ")
