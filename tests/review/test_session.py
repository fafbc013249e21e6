import difflib

import pytest
from support import GAME, READING, cli

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.review import decisions as d
from auto_lorebook.review.session import Session

BY_HAND = """\
# Ask Anna about the cat.
entity:    Maren Vale
mood: grim   # not a key of ours
aliases:
    - Old Maren
facts:
    -   text: "She is tall."

    # more to come
last: 1:04:32
"""


def session(wiki, source_id="one"):
    return Session(wiki, wiki.pending.proposals(source_id)[0])


def decide(table, *decisions, source_id="one"):
    with table.open() as wiki:
        sitting = session(wiki, source_id)
        for decision in decisions:
            sitting.decide(decision)


def edit_proposal(table, proposal, extra):
    path = f".wiki-state/pending/{proposal['source_id']}/proposals/{proposal['id']}.yaml"
    table.write(path, table.text(path) + extra)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_approving_only_adds_lines(table, mark, newline):
    before = mark + BY_HAND.replace("\n", newline)
    table.write("characters/maren-vale.yaml", before)
    table.learn()
    after = table.text("characters/maren-vale.yaml")
    diff = difflib.ndiff(before.splitlines(True), after.splitlines(True))
    assert [line for line in diff if line.startswith("- ")] == []
    assert len(table.facts("old maren")) == len(table.facts("the lamp widow")) == 4


def test_rejecting_all_of_a_new_entity_leaves_no_file(table):
    table.propose()
    decide(table, d.ConfirmAlias(("the Lamp Widow",)), d.RejectRest())
    assert list((table.root / "characters").iterdir()) == []


def test_undo_restores_every_byte(table):
    table.propose()
    before = table.files()
    with table.open() as wiki:
        sitting = session(wiki)
        for decision in (d.Amend(secret=True), d.ApproveRest(), d.IgnoreName(), d.Approve()):
            sitting.decide(decision)
        assert not table.has(".wiki-state/pending/one")
        for _ in range(4):
            sitting.undo()
        assert len(sitting.queue) == 5
    assert table.files() == before


def test_an_ignored_name_leaves_every_source_for_good(table):
    table.propose()
    table.propose("two", GAME + "GM: Bye.\n")
    decide(table, d.IgnoreName())
    table.propose("three", GAME + "GM: Goodbye.\n")
    assert {proposal["entity"] for proposal in table.proposals()} == {"Gullwick", "Tidewardens"}


def test_two_pending_sources_share_one_new_entity(table):
    table.propose()
    other = "- **MAREN VALE**: Maren Vale is left-handed. [line 1]\n"
    table.propose("two", "GM: Maren Vale is left-handed.\nGM: Yes.\n", other)
    cli("review", "--yes")
    assert table.names().count("Maren Vale") == 1
    assert len({fact["id"] for fact in table.facts("Maren Vale")}) == 4


def test_two_pending_sources_that_say_one_thing_give_one_fact(table):
    table.propose()
    table.propose("two", GAME + "GM: Bye.\n")
    cli("review", "--yes")
    [fact] = table.facts("Gullwick")
    assert len(fact["also_cited"]) == 1


def test_a_link_waits_for_its_entity_and_never_dangles(table):
    founded = table.propose()[1]
    edit_proposal(table, founded, "about: [Gullwick]\nrelation: {to: Tidewardens, type: founder}\n")
    decide(table, d.ApproveRest(), d.Reject())
    assert table.facts("Maren Vale")[1]["about"] == []
    decide(table, d.Reroute("Wardens of the Tide", rest=True), d.Approve())
    fact = table.yaml("characters/maren-vale.yaml")["facts"][1]
    assert fact["about"] == ["factions/wardens-of-the-tide"]
    assert fact["relation"] == {"to": "factions/wardens-of-the-tide", "type": "founder"}


def test_an_adjusted_proposal_survives_a_new_extraction(table):
    table.propose()
    decide(table, d.Amend(text="Mine."), d.Reroute("Gullwick"))
    cli("extract", "one")
    assert ("Gullwick", "Mine.") in [(p["entity"], p["text"]) for p in table.proposals()]
    assert len(table.proposals()) == 5


def test_approve_rest_stops_at_a_flag(table):
    table.propose(reading=READING.replace("**: She keeps", "** (unsure): She keeps"))
    decide(table, d.ApproveRest())
    assert table.proposals()[0]["text"] == "She keeps a grey cat."


@pytest.mark.parametrize(
    ("resolution", "statuses"),
    [
        ("supersedes", ["disproven", "authoritative"]),
        ("hearsay", ["authoritative", "hearsay"]),
        ("separate", ["authoritative", "authoritative"]),
    ],
)
def test_a_contradiction_needs_a_choice(table, resolution, statuses):
    table.learn()
    said = "Gullwick has nine piers."
    [new] = table.propose("two", f"GM: {said}\nGM: Yes.\n", f"- **Gullwick**: {said}\n")
    edit_proposal(table, new, f"contradicts: {table.facts('Gullwick')[0]['id']}\n")
    cli("review", "--yes")
    assert "contradicts" in cli("proposals", "approve", new["id"], code=1).err
    cli("proposals", "approve", new["id"], "--resolve", resolution)
    assert [fact["status"] for fact in table.facts("Gullwick")] == statuses
    cli("reject-ingest", "two")
    assert [fact["status"] for fact in table.facts("Gullwick")] == ["authoritative"]


def test_a_proposal_decided_elsewhere_is_not_decided_twice(table):
    table.propose()
    with table.open() as one, table.open() as other:
        first, second = session(one), session(other)
        first.decide(d.Approve())
        with pytest.raises(LoreError, match="another review"):
            second.decide(d.Reject())
        assert "founded" in second.current().text
        second.decide(d.Approve())
    assert len(table.facts("Maren Vale")) == 2


def test_a_hand_edit_during_review_is_kept_and_blocks_an_undo_that_would_lose_it(table):
    table.propose()
    path = "characters/maren-vale.yaml"
    with table.open() as wiki:
        sitting = session(wiki)
        sitting.decide(d.Approve())
        table.replace(path, "text: Maren Vale has kept", "# mine\n    text: She has kept")
        with pytest.raises(LoreError, match=path):
            sitting.undo()
        sitting.decide(d.Approve())
    assert "# mine" in table.text(path)
    assert len(table.facts("Maren Vale")) == 2
