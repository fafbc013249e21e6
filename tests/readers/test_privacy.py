"""The one rule for what looks private, and the readers and importers that obey it."""

import json

import pytest
from readers.makers import docx, paragraph
from support import cli

from auto_lorebook.exchange.books.formats import FORMATS
from auto_lorebook.lore.privacy import is_private
from auto_lorebook.readers.detect import read_document

PRIVATE = """Secrets and Clues; Secrets & Rumours; GM's corner; The Game Master’s Corner; DM-only
For the DM's eyes only; Keeper's notes; Odo's secret; Dark Secrets; Past (hidden); gmNotes
Not for players; 🔒 Secrets; 03 Secrets; Secret identity; Notes du MJ; Le coin du maître du jeu
Secrets et indices; Spielleiternotizen; Nur für den SL; Geheimnisse; Meisterinformationen
Notas del DJ; Secretos y pistas; Notas do Mestre; Segredos; Note del Master; Segreti e indizi
Notatki MG; Tajemnice; Заметки мастера; Секреты и улики; Только для ГМа; Geheimen
Notities voor de spelleider; Spelledarens anteckningar; Hemligheter; GM用メモ; 秘密; ネタバレ
キーパー情報; 主持人笔记; 秘密与线索; 仅限DM; DM poznámky"""
OPEN = """The Secret Garden; Le Jardin secret; El jardín secreto; Der geheime Garten; 秘密の花園
Тайная комната; Hall of Secrets; Hidden Valley; Private Jenkins; Non-player characters; Notes
Spoiler-free recap; Master of Coin; The Keeper; Session 3 (DM: Ann); The GM rolled badly.; Admin
Keeper of Secrets; The Hidden Master; Player notes; History; Plans; Secretary; Gmina
Masterplan; Les passages secrets"""


def labels(text):
    return text.replace("\n", "; ").split("; ")


def test_labels_in_many_languages():
    assert [label for label in labels(PRIVATE) if not is_private(label)] == []
    assert [label for label in labels(OPEN) if is_private(label)] == []


def speeches(**flag):
    return [
        {"speaker": "GM", "start": n, "end": n + 1, "text": text} | (flag if n == 1 else {})
        for n, text in enumerate(["It is shown.", "It is veiled.", "It is shown again."])
    ]


CHAT = "speaker,text,{}\nGM,It is shown.,{}\nGM,It is veiled.,{}\nAnn,It is shown.,\n"
KANKA = {"data": [{"entry": "veiled", "posts": [{"a": "veiled"}], "is_private": True}]}
KANKA["data"].append({"entry": "shown", "is_private": False, "visibility_id": 1})
FILES = {
    "heading.md": "# Odo\nshown\n## Notes du MJ\nveiled\n### More\nveiled\n## Home\nshown",
    "callout.md": "shown\n\n> [!note]- GM only\n> veiled\n\nshown",
    "folded.md": "shown\n\n<details><summary><b>Geheim</b></summary>\n\nveiled\n\n</details>\n",
    "run.md": "shown\n\n<!-- secret -->\nveiled\n<!-- /secret -->\n\nshown",
    "span.md": 'shown\n\nHe is <span class="secret">veiled</span>.',
    "list.md": "- shown\n- Secrets\n  - veiled\n- shown\n\nveiled #secret\n\nDM: veiled",
    "table.md": "shown\n\n| Who | Segredos |\n|---|---|\n| Odo | veiled |\n\n||veiled||",
    "front.md": "---\npublish: false\n---\nveiled",
    "game.md": "# Game\n\n" + "**GM:** It is shown.\n\n**Ann:** It is shown.\n\n" * 4,
    "bare.txt": "Odo is shown.\n\nGM NOTES\n\nHe is veiled.\n\nHome\n\nIt is shown.",
    "chat.txt": "GM: shown\nAnn: shown\nGM: ||veiled\nveiled\nveiled||\nAnn: shown\nGM: shown",
    "heading.html": "<h1>A</h1><p>shown<h2>Секреты</h2><p>veiled<h3>B</h3>veiled<h2>C</h2>shown",
    "folded.html": "<p>shown<details><summary>DM only</summary><p>veiled</details><p>shown",
    "class.html": '<p>shown</p><div class="secrets">veiled</div><p data-visibility="gm">veiled',
    "table.html": "<p>shown<table><tr><th>Who<th>GM notes<tr><td>Odo<td>veiled</table><p>shown",
    "column.csv": "Nom,Rôle,Notes du MJ\nOdo,shown,veiled\nWren,shown,\n",
    "flag.csv": "name,role,is_private\nOdo,veiled,1\nWren,shown,0\n",
    "spoiler.csv": CHAT.format("x", "", "").replace("veiled", "||veiled||"),
    "chat.csv": CHAT.format("secret", "no", "yes"),
    "french.csv": CHAT.format("Privé", "non", "oui"),
    "public.csv": CHAT.format("public", "true", "false"),
    "kanka.json": json.dumps(KANKA, indent=1),
    "kanka-line.json": json.dumps(KANKA),
    "key.json": json.dumps([{"name": "Odo", "role": "shown", "秘密": "veiled"}]),
    "tags.json": json.dumps([{"a": "veiled", "tags": ["x", "gm-only"]}, {"a": "shown"}]),
    "html.json": json.dumps([{"a": '<p class="secret">veiled</p>'}, {"a": "shown"}]),
    "speech.json": json.dumps({"segments": speeches(secret=True)}, indent=1),
    "speech-line.json": json.dumps({"segments": speeches(visibility="private")}),
    "style.docx": docx(paragraph("shown"), paragraph("veiled", "GMNote"), paragraph("shown")),
    "heading.docx": docx(
        paragraph("shown"), paragraph("Tajemnice", "Heading1"), paragraph("veiled")
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_readers_hide_what_is_marked_and_nothing_else(name):
    data = FILES[name] if isinstance(FILES[name], bytes) else FILES[name].encode()
    document = read_document(data, name)
    said = {s: " ".join(t.text for t in document.turns if t.secret is s) for s in (True, False)}
    assert "veiled" not in said[False]
    assert "shown" not in said[True]
    assert ("veiled" in said[True]) is (name != "game.md")
    assert read_document(data, "stored", format=document.format).turns == document.turns


def test_a_stored_table_keeps_its_turns_and_hides_the_row():
    turns = read_document(FILES["column.csv"].encode(), "a.csv", format="csv").turns
    assert [(turn.text, turn.secret) for turn in turns] == [
        ("Nom: Odo; Rôle: shown; Notes du MJ: veiled", True),
        ("Nom: Wren; Rôle: shown", False),
    ]


def test_hiding_is_reported():
    warning = read_document(FILES["heading.md"].encode(), "a.md").warnings[0]
    assert "4 passages marked as private, starting at line 3" in warning


def test_a_book_entry_is_hidden_by_its_title_or_flag():
    rows = [
        {"comment": "GM notes"},
        {"comment": "Odo", "private": True},
        {"comment": "Game Master"},
    ]
    hidden = [FORMATS["sillytavern"]().entry(row).head["secret"] for row in rows]
    assert hidden == [True, True, False]


@pytest.mark.parametrize("command", ["run", "import"])
def test_folders_and_a_wikis_own_words_hide(tmp_path, command):
    cli("wiki", "use", tmp_path / "wiki")
    (tmp_path / "wiki/.wiki-context.yaml").write_text("private_words: [Backstage]\n")
    (tmp_path / "vault/Nur für SL").mkdir(parents=True)
    (tmp_path / "vault/Nur für SL/Velm.md").write_text("Velm Sarrow is the king of Orm.\n")
    (tmp_path / "vault/Oswin.md").write_text(
        "Oswin Thatch is the harbour master of Gullwick.\n\n## Backstage talk\n\n"
        "Oswin Thatch is the leader of the Drowned Hand.\n"
    )
    cli(command, tmp_path / "vault", "--yes")
    whole, players = (cli("export", "markdown", "--as", who).out for who in ("gm", "players"))
    assert "harbour master" in players
    for secret in ("king of", "the leader"):
        assert secret in whole
        assert secret not in players
    assert not is_private("Backstage")


def test_exports_keep_text_inert_or_say_so(tmp_path):
    cli("wiki", "use", tmp_path / "wiki")
    odo = 'entity: "Odo\\e[31m"\nfacts: ["He wrote {{setvar::gold::0}} on the wall."]\n'
    (tmp_path / "wiki/characters/odo.yaml").write_text(odo)
    assert "\x1b" not in cli("export", "vocabulary").out
    assert "{{macros}} in 1 entry" in cli("export", "sillytavern").err


def test_a_mark_within_a_book_entry_hides_it_and_the_book_goes_back_whole(tmp_path):
    texts = ["Odo rows.\nGM note: he is veiled.", "Wren is ||veiled||.", "Age: 3\nAsh is shown."]
    rows = {n: {"uid": n, "key": [f"k{n}"], "content": text} for n, text in enumerate(texts)}
    (tmp_path / "book.json").write_text(json.dumps({"entries": rows}))
    cli("wiki", "use", tmp_path / "wiki")
    assert "marked private: 2 entries" in cli("import", tmp_path / "book.json", "--yes").err
    players = cli("export", "markdown", "--as", "players").out
    assert "shown" in players
    assert "veiled" not in players
    again = json.loads(cli("export", "sillytavern").out)["entries"]
    assert [row["content"] for row in again.values()] == texts
