"""A claim about a name that several entities have."""

import pytest
from support import cli

SAID = "Marlow is older than the flood."


def propose(table, category):
    reading = f"## A\n- **Marlow**: {SAID} [line 1]\n\n## Names\n- **Marlow** ({category})\n"
    [proposal] = table.propose("one", f"GM: {SAID}\nGM: So it is.\n", reading)
    return proposal


def test_it_is_flagged_and_left_for_a_person_when_either_could_be_meant(table):
    for slug in ("marlow-elder", "marlow-younger"):
        table.write(f"characters/{slug}.yaml", "entity: Marlow\n")
    [flag] = propose(table, "characters")["flags"]
    assert "marlow-elder" in flag
    assert "marlow-younger" in flag
    cli("review", "--yes")
    assert len(table.proposals()) == 1


@pytest.mark.parametrize("category", ["characters", "locations"])
def test_it_goes_to_the_one_in_its_category(table, category):
    for folder in ("characters", "locations"):
        table.write(f"{folder}/marlow.yaml", "entity: Marlow\n")
    proposal = propose(table, category)
    assert (proposal["entity_id"], proposal["flags"]) == (f"{category}/marlow", [])
    cli("review", "--yes")
    assert table.said(f"{category}/marlow") == [SAID]


@pytest.mark.parametrize("category", ["characters", "locations"])
def test_so_it_does_when_both_were_made_after_it_was_proposed(table, category):
    propose(table, category)
    for folder in ("characters", "locations"):
        table.write(f"{folder}/marlow.yaml", "entity: Marlow\n")
    cli("review", "--yes")
    assert table.said(f"{category}/marlow") == [SAID]
