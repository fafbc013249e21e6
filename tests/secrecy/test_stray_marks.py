"""What only looks like a mark of secrecy hides the thing all the same, and is reported."""

import pytest
from support import cli, players_see

FACT = "facts:\n  - Odo sings.\n  - text: Odo is a vampire.\n    {}\n"
WHOLE = "{}\nfacts: [Odo is a vampire.]\n"
STRAY = [
    *map(WHOLE.format, ["Visibility: hidden", "visibility: secret", "known_to: [Wren]"]),
    *map(WHOLE.format, ["SECRET: yes", "visibilty: Hidden", "tags: [undead, gm-only]"]),
    *map(WHOLE.format, ["activation: {secret: true}", "public: false", "state: secret"]),
    *map(FACT.format, ["Secret: true", "secert: true", "hidden: true", "private: yes"]),
    *map(FACT.format, ["gmOnly: true", "hidden_from_players: true", "is_secret: 1"]),
    *map(FACT.format, ["visibility: hidden", "status: secret", "section: Secrets"]),
    *map(FACT.format, ["Known-To: Wren", "known_by: [Wren]", "audience: gm", "spoiler: true"]),
    FACT.format("relation: {to: Odo, secret: true}"),
    FACT.format("relation: {to: Odo, visibility: secert}"),
    FACT.format("relation: {to: Odo, Visibility: secret}"),
    "facts:\n  text: Odo is a vampire.\n  Secret: true\n",
    "facts:\n  - {text: Odo is a vampire., secret:true}\n",
    "facts:\n  - {text: Odo is a vampire., secret}\n",
    "facts:\n  - Odo is a vampire. secret:true\n",
    "aliases:\n  - {name: Vampire Lord, Secret: true}\n",
    "aliases:\n  - {name: Vampire Lord, known_to: Wren}\n",
    "scenes:\n  - {name: The vampire feeds, visibility: hidden}\n",
]
INNOCENT = [
    *map(WHOLE.format, ["tags: [hidden, secretary]", "author: GM", "hidden: false", "hide: no"]),
    WHOLE.format("secrets:\n  - He sleeps under the font."),
    WHOLE.format("secret_identity: Zorvath"),
    *map(FACT.format, ["speaker: GM", "visibility: public", "Secret: false"]),
    FACT.format("relation: {to: Odo, type: secret lover, visibility: Public}"),
]


def test_a_stray_mark_hides_the_thing_and_is_reported(table):
    for written in STRAY:
        table.write("characters/odo.yaml", f"entity: Odo\n{written}")
        seen = players_see()
        assert "vampire" not in seen.lower(), written
        assert ("Odo sings." in seen) == ("Odo sings." in written), written
        assert "vampire" in players_see("--as", "gm").lower(), written
        assert "looks like a mark of secrecy" in cli("check", "--no-pages", code=1).out, written


def test_what_is_no_mark_hides_nothing_and_an_unknown_key_is_never_shown(table):
    for written in INNOCENT:
        table.write("characters/odo.yaml", f"entity: Odo\n{written}")
        seen = players_see() + cli("entities", "show", "Odo", "--json", "--as", "players").out
        assert "vampire" in seen and "font" not in seen and "Zorvath" not in seen, written
        cli("check", "--no-pages")


@pytest.mark.parametrize("tag", ["Secret", "secert", "hidden"])
def test_a_slip_in_a_readings_bullet_keeps_the_claim_secret(table, tag):
    [proposal] = table.propose(reading=f"## A\n- **Maren Vale** ({tag}): She keeps a grey cat.\n")
    assert proposal["secret"]
