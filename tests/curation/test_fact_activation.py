"""Keywords, a pin and a switch on a single fact."""

import pytest
from support import cli

from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.wiki.view.canon import Canon

MAREN = """\
entity: Maren Vale
aliases: [{name: The Lamp Widow, secret: true}]
facts:
  - {id: plain, text: Maren keeps the lighthouse.}
  - id: keyed
    text: Maren trims the wick at dusk.
    activation: {keywords: [oil, Lamp Widow, Hollow King, smuggled brandy]}
  - {id: pinned, text: Maren never lies., activation: {pinned: true}}
  - {id: muted, text: Maren hums., activation: {enabled: false}}
  - {id: veiled, text: Maren has a cellar., activation: {keywords: Hollow King}}
  - {id: hush, text: Maren sells smuggled brandy., secret: true, activation: {pinned: true}}
"""


@pytest.fixture
def coast(table):
    table.write("characters/maren-vale.yaml", MAREN)
    table.write("characters/hollow-king.yaml", "entity: Hollow King\nsecret: true\n")
    return table


def test_a_view_has_only_the_keywords_that_give_nothing_away(coast):
    with coast.open() as wiki:
        everything = Canon(wiki).keyed_or_pinned()
        assert [held.fact.id for held in everything] == ["keyed", "pinned", "veiled", "hush"]
        players = Canon(wiki, View(PLAYERS))
        alone = {held.fact.id: held.fact.activation.data() for held in players.keyed_or_pinned()}
        assert alone == {"keyed": {"keywords": ["oil"]}, "pinned": {"pinned": True}}
        within = [fact.activation.data() for fact in players.find("Maren Vale").facts]
        assert within == [{}, *alone.values(), {"enabled": False}, {}]


@pytest.mark.parametrize(
    ("odd", "read"),
    [
        ("a ritual at dusk", {}),
        ("[1, 2]", {}),
        ("{cost: 3, 4: four}", {}),
        ("{keywords: {a: b}, enabled: on Tuesdays, pinned: true}", {"pinned": True}),
    ],
)
def test_a_wiki_that_used_the_key_for_something_else_still_opens(table, odd, read):
    text = f"entity: Wand\nfacts:\n  - {{id: glow, text: It glows., activation: {odd}}}\n"
    table.write("items/wand.yaml", text)
    cli("facts", "edit", "glow", "--section", "powers")
    assert odd in table.text("items/wand.yaml")
    with table.open() as wiki:
        assert Canon(wiki).find("Wand").facts[0].activation.data() == read
