"""What a person is asked about a new source, and what is remembered for the next."""

from support import GAME, cli

from auto_lorebook.app.intake import take_in
from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.unattended import Unattended
from auto_lorebook.app.workspace import open_wiki
from auto_lorebook.cli.source_options import ReadOptions, uploads
from auto_lorebook.lore.source import SourceInfo

PROSE = "The ferry left Gullwick at dusk, and nobody spoke.\n"


def questions(table, name, text, engine="offline", **answers):
    asked = []

    class Person(Unattended):
        def ask(self, question, default=None, **_):
            asked.append(question.split()[0])
            return answers.get(asked[-1], default)

    path = table.root.parent / name
    path.write_text(text)
    with open_wiki(table.root, Person(is_present=True)) as work:
        (upload,) = uploads([str(path)], ReadOptions())
        take_in(work, upload, SourceInfo(), options=ModelOptions(engine))
    return asked


def regulars(table):
    return table.yaml(".wiki-context.yaml")["recurring_speakers"]


def test_game_two_asks_only_about_new_voices(table):
    assert questions(table, "one.txt", GAME, ANNA="Wren") == ["Title", "Date", "ANNA", "BEN"]
    assert regulars(table) == [{"label": "ANNA", "character": "Wren"}]
    two = GAME + "CARA: Hello.\nCARA: I am new.\n"
    assert questions(table, "2026-03-11 game.txt", two) == ["Title", "CARA"]
    assert "2026-03-11" in [s["date"] for s in cli("sources", "list", "--json").json]


def test_numbered_voices_are_not_remembered(table):
    text = GAME.replace("ANNA", "SPEAKER_00").replace("BEN", "SPEAKER_01")
    questions(table, "one.txt", text, SPEAKER_00="Anna:Wren")
    assert not regulars(table)
    assert questions(table, "two.txt", text + "GM: Bye.\n")[2:] == ["SPEAKER_00", "SPEAKER_01"]


def test_only_a_model_needs_the_kind_and_the_perspective(table):
    cli("config", "set", "models.base_url", "http://127.0.0.1:9/v1")  # never called
    assert questions(table, "one.txt", PROSE) == ["Title", "Date"]
    assert questions(table, "two.txt", PROSE * 2, "llm")[2:] == ["Kind", "Whose"]


def test_a_flag_is_remembered_and_can_be_mended_but_a_guest_part_is_not(table):
    table.ingest("one", GAME, "--speaker", "ANNA=Anna:Wern")
    cli("sources", "set", "one", "--speaker", "ANNA=Anna:Wren")
    table.ingest("two", GAME + "GM: Bye.\n", "--speaker", "ANNA=Anna:GM")
    assert regulars(table) == [{"label": "ANNA", "name": "Anna", "character": "Wren"}]
