"""Loads exports into an installed SillyTavern. Its page does the converting and the scanning."""

import json
from pathlib import Path

import pytest
import sillytavern
from exchange.books import card, row, saved, world_info
from support import cli

pytestmark = sillytavern.needed


@pytest.fixture
def in_page(tmp_path, server):
    with sillytavern.page(tmp_path / "sillytavern", server.url) as run:
        yield run


def test_exports_fire_in_sillytavern(table, in_page):
    table.write("characters/odo.yaml", "entity: Odo\naliases: [the Sexton]\nfacts: [He digs.]\n")
    table.write("locations/fen.yaml", "entity: Éa Fen\nfacts: [It floods.]\n")
    script = """await W.importWorldInfo(new File([given[0]], 'Old Woods.json'));
        W.selected_world_info.push('Old Woods');
        const found = [];
        for (const said of ['Ask the sexton.', 'To Éa Fen!', 'Hm.']) found.push(await fired(said));
        W.selected_world_info.length = 0;
        return found"""
    assert in_page(script, cli("export", "sillytavern").out) == [["Odo"], ["Éa Fen"], []]

    # An entry that waits for recursion fires on the chat itself, once any other entry has fired.
    late = row("Late", "It rings.", "bell", delayUntilRecursion=True, disable=False)
    script = """await W.importWorldInfo(new File([given[0]], 'Late.json'));
        W.selected_world_info.push('Late');
        const found = [await fired('A bell.'), await fired('A bell and a gull.')];
        W.selected_world_info.length = 0;
        return found"""
    book = json.dumps(world_info(late, row("Gull", "It cries.", "gull")))
    assert in_page(script, book) == [[], ["Gull", "Late"]]

    # The card links to the book above, which is installed and knows nothing of Ila.
    table.write("characters/ila.yaml", "entity: Ila\nfacts: [She guides.]\n")
    linked = card({"name": "Old Woods", "entries": []})
    linked["data"] |= dict.fromkeys(["description", "personality", "scenario", "mes_example"], "")
    linked["data"] |= {"tags": [], "extensions": {"world": "Old Woods"}}
    cli("export", "card-book", "--into", saved(linked), "--output", "oda.json")
    script = """const file = new File([given[0]], 'oda.json', {type: 'application/json'});
        await S.processDroppedFiles([file]);
        const at = S.characters.findIndex((character) => character.name === 'Oda');
        await S.selectCharacterById(at);
        const before = S.characters[at].data.extensions.world || null;
        await W.importEmbeddedWorldInfo(true);
        await W.charUpdatePrimaryWorld('saltmarch');
        (await import('/scripts/authors-note.js')).setFloatingPrompt();  // as a turn does first
        return [before, S.characters[at].data.extensions.world, await fired('Where is Ila?')]"""
    assert in_page(script, Path("oda.json").read_text("utf-8")) == [None, "saltmarch", ["Ila"]]
