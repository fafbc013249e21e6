"""One character keeps one page over several games."""

import pytest
from support import cli


def game(name, *aliases, about=""):
    said = f"{name} rows the {len(name)} ferries{about}."
    names = f"- **{name}** (characters){': ' * bool(aliases)}{', '.join(aliases)}\n"
    play = f"GM: {said}\nANNA: Hello {' '.join(aliases)}.\n"
    return play, f"## A\n- **{name}**: {said}\n\n## Names\n{names}"


@pytest.mark.parametrize(
    ("first", "later", "pages"),
    [
        ("Quillonette", "Quill", 1),
        ("Quill", "Quillonette", 1),
        ("Oda Brackwiss", "Brackwiss", 1),
        ("Oda Smith", "Smith", 2),
        ("Martin", "Mart", 2),
    ],
)
def test_a_later_game_knows_an_unusual_name_by_its_nickname_or_surname(table, first, later, pages):
    table.learn("one", *game(first))
    table.learn("two", *game(later))
    assert len(table.names()) == pages and table.said(later)


def test_games_planned_before_either_is_reviewed_make_one_page(table):
    table.propose("one", *game("Oda"))
    table.propose("two", *game("Oda Brack", "Oda"))
    cli("review", "--yes")
    assert table.names() == ["Oda"] and len(table.said("Oda Brack")) == 2


def test_a_nickname_is_suggested_as_a_duplicate(table):
    for name in ("Beatrix", "Beat"):
        cli("entities", "new", name)
    assert cli("entities", "duplicates", "--json").json[0]["reason"] == "one may be a nickname"


def test_real_games_propose_no_passing_mention_of_a_name_that_has_its_page(table, samples):
    for name in ("C2E002", "C2E004"):
        known = set(table.names())
        cli("run", samples / f"crd3/episodes/{name}.txt", "--source-id", name, "--yes")
    names = {p["entity"] for p in table.proposals("C2E004") if p["kind"] == "name"}
    assert known and names and known.isdisjoint(names)


def test_a_correction_that_has_mended_the_proposals_leaves_nothing_stale(table):
    table.propose()
    cli("correct", "Gullwick", "Gulwich", "--yes")
    assert cli("status", "--json").json["next"] == "auto-lorebook review one"
