import pytest
from support import GAME, cli

MAREN = "characters/maren-vale.yaml"


def canon(table):
    return {p: data for p, data in table.files().items() if not p.startswith((".wiki", "sources"))}


def test_it_removes_exactly_what_the_ingest_added(table):
    table.write(
        MAREN, "entity: Maren Vale  # hers\naliases:\n- Old Maren\nfacts:\n- She is tall.\n"
    )
    cli("render")
    before = canon(table)
    table.learn()
    assert "5 facts" in cli("reject-ingest", "one").err
    assert canon(table) == before
    cli("run", "one", "--yes")
    assert len(table.facts("Maren Vale")) == 4


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("text: She keeps a grey cat.", "text: She keeps a dog."),
        ("text: She keeps a grey cat.", "text: She keeps a grey cat.\n    secret: true"),
        ("text: She keeps a grey cat.", "text: She keeps a grey cat.  # Tuppence"),
    ],
)
def test_it_asks_before_losing_a_hand_edit(table, old, new):
    table.learn()
    table.replace(MAREN, old, new)
    before = table.files()
    assert "--yes" in cli("reject-ingest", "one", code=1).err
    assert table.files() == before
    cli("reject-ingest", "one", "--yes")
    assert table.names() == []


def test_what_others_added_holds_an_entity_and_a_fact_up(table):
    table.learn()
    table.learn(
        "two", GAME + "GM: Bye.\n", "- **Gullwick**: Gullwick is built on eleven stone piers."
    )
    table.write(MAREN, table.text(MAREN) + "  - text: Mine.\n")
    cli("reject-ingest", "one")
    assert table.said("Maren Vale") == ["Mine."]
    assert table.facts("Gullwick")[0]["source_id"] == "two"
    assert not table.has("factions/tidewardens.md")


def test_a_cited_source_cannot_be_removed(table):
    table.learn()
    assert "reject-ingest" in cli("sources", "remove", "one", "--yes", code=1).err
    cli("reject-ingest", "one")
    cli("sources", "remove", "one", code=1)
    cli("sources", "remove", "one", "--yes")
    assert not table.has("sources/one")
