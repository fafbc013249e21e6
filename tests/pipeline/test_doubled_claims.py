"""A claim that one source makes twice."""

import pytest
from support import cli

SAID = "Oda drowned the zabbit heir."


@pytest.mark.parametrize("tags", [("", " (secret)"), (" (secret)", "")])
def test_it_is_one_secret_fact_if_either_telling_is_secret(table, tags):
    table.write("characters/oda.yaml", "entity: Oda\n")
    game = f"GM: {SAID}\nANNA: Say that again.\nGM: {SAID}\n"
    reading = f"- **Oda**{tags[0]}: {SAID} [line 1]\n- **Oda**{tags[1]}: {SAID} [line 3]\n"
    table.learn("one", game, reading)
    [fact] = table.facts("Oda")
    assert (fact["secret"], len(fact["also_cited"])) == (True, 1)
    assert cli("entities", "show", "Oda", "--json", "--as", "players").json["facts"] == []
