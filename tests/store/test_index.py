import os

import pytest
from support import cli

BROKEN = "entity: Maren Vale\nfacts:\n  - text: fine\n  - text: odd\n    status: rumor\n"


def test_hand_edits_and_checkouts_need_no_command(table):
    table.learn()
    table.git("init", "-q")
    table.git("add", "-A")
    table.git("commit", "-qm", "First")
    assert ".wiki-state/cache" not in table.git("ls-files").stdout
    table.replace("locations/gullwick.yaml", "text: Gullwick is built on eleven", "text: On twelve")
    (table.root / "factions/tidewardens.yaml").unlink()
    assert table.said("Gullwick") == ["On twelve stone piers."]
    assert table.names() == ["Gullwick", "Maren Vale"]
    table.git("checkout", ".")
    assert "eleven" in table.said("Gullwick")[0]
    assert len(table.names()) == 3


def test_an_edit_of_the_same_size_and_time_is_noticed(table):
    path = table.root / "items/bell.yaml"
    for name in ("Bell", "Gong"):
        table.write("items/bell.yaml", f"entity: {name}\n")
        os.utime(path, (1_000_000, 1_000_000))
        assert table.names() == [name]


def test_a_broken_file_is_named_and_left_alone_while_the_rest_goes_on(table):
    table.propose()
    table.write("characters/maren-vale.yaml", BROKEN)
    assert (
        'characters/maren-vale.yaml:5: unknown status "rumor"' in cli("review", "--yes", code=1).err
    )
    assert table.text("characters/maren-vale.yaml") == BROKEN
    assert table.names() == ["Gullwick", "Tidewardens"]
    assert ":5:" in cli("entities", "show", "Maren Vale", code=1).err
    table.replace("characters/maren-vale.yaml", "rumor", "Hearsay")
    cli("review", "--yes")
    assert len(table.facts("Maren Vale")) == 5


def test_a_newer_file_is_refused(table):
    table.write("items/bell.yaml", "schema_version: 2\nentity: Bell\n")
    assert "Upgrade" in cli("entities", "show", "Bell", code=1).err


def test_an_entity_is_found_by_any_of_its_names(table):
    cli("entities", "new", "Éowa Thrän", "--alias", "the Keyholder")
    for name in ("characters/eowa-thran", "EOWA-THRAN", "éowa thrän", "keyholder"):
        assert cli("entities", "show", name, "--json").json["id"] == "characters/eowa-thran"
    assert 'Did you mean "Éowa Thrän"' in cli("entities", "show", "Eowa Tran", code=1).err
    assert "already" in cli("entities", "new", "Keyholder", code=1).err
    cli("entities", "new", "Éowa Thrän", "--category", "location")
    assert "locations/eowa-thran" in cli("entities", "show", "Éowa Thrän", code=1).err


TYPED = """\
entity: Éowa
date: 1492-03-04
facts:
  - text: She keeps the key.
    secret: true
    locator: 1:04:32
    approved_at: 2026-03-12 10:00:00
"""


@pytest.mark.parametrize(
    "saved",
    [
        TYPED.encode("utf-8-sig"),
        TYPED.encode("utf-16"),
        TYPED.replace("\n", "\r\n").encode(),
        TYPED.replace("\n", "\r").encode(),
        TYPED.replace("\n  ", "\n").encode(),
        TYPED.replace("  ", "    ").replace("- ", "-   ").encode(),
        TYPED.replace("true", "Yes").replace("1492-03-04", "1492/3/4").rstrip().encode(),
        TYPED.replace("1492-03-04", "{year: 1492, month: 3, day: '4'}").encode(),
        f"%YAML 1.2\n---\n{TYPED}...\n".encode(),
    ],
    ids=range(9),
)
def test_a_file_as_people_save_it_reads_the_same_and_can_be_added_to(table, saved):
    table.write("events/e.yaml", TYPED)
    plain = cli("entities", "show", "e", "--json").json
    table.write("events/e.yaml", saved)
    assert cli("entities", "show", "e", "--json").json == plain
    cli("facts", "add", "e", "Another.")
    assert table.said("e") == ["She keeps the key.", "Another."]
    assert (table.root / "events/e.yaml").read_bytes().startswith(saved[:-5])


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (TYPED.encode("cp1252"), "e.yaml:1: this is not UTF-8"),
        (TYPED.replace("1492-03-04", "3/4/1492").encode(), 'e.yaml:2: "3/4/1492" is not a date'),
        (TYPED.replace("facts:", "Facts:").encode(), "e.yaml:3: `Facts` is not a key"),
    ],
    ids=range(3),
)
def test_a_file_that_could_be_misread_is_refused_with_the_cause(table, saved, cause):
    table.write("events/e.yaml", saved)
    assert cause in cli("entities", "show", "e", code=1).err
