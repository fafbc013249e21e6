"""The checklist of new names, a page of proposals, and the links that follow both."""

import pytest
from proposed import propose, propose_game, propose_party
from support import READING, cli, players_see

from auto_lorebook.lore.errors import ConflictError, LoreError
from auto_lorebook.review import decisions as d
from auto_lorebook.review.session import Session

GAOL = {"name": "Gaol", "create_as": "locations"}


@pytest.fixture
def sit(table):
    with table.open() as wiki:
        yield lambda: Session(wiki, wiki.pending.everything())


def names(session):
    return {new.name: new for new in session.new_names()}


def keep(session, drop=()):
    new = names(session)
    dropped = [new.pop(name) for name in drop]
    session.decide_together(d.DecideNames(list(new.values()), dropped))
    return session


def approve_all(session):
    session.decide_together(d.DecidePage(list(session.queue)))


def test_the_list_holds_all_that_approving_would_create(table, sit):
    propose_game(table)
    tie = {"to": "Nobody", "type": "friend"}
    propose(table, "f-tie", "Wren", "She has one friend.", relation=tie, sets={"home": "Nowhere"})
    listed = set(names(sit()))
    assert listed == {"The Party", "Maren Vale", "Wren", "Tobin", "Gaol"}
    cli("review", "--yes")
    assert set(table.names()) == {*listed, "Arrival"}  # the story's card names its event


def test_a_name_is_asked_about_once_and_waits_for_its_first_fact(table, sit):
    propose_game(table)
    keep(sit())
    assert names(sit()) == {} and table.names() == ["Maren Vale"]


def test_nothing_is_approved_unseen_that_creates_an_entity(table, sit):
    propose(table, "f-1", "Wren", "She hides.")
    propose(table, "f-2", "Wren", "She is held.", about=[GAOL])
    approve_all(sit())
    assert table.names() == []
    sit().decide(d.ApproveRest())
    assert table.names() == ["Wren"]
    cli("proposals", "approve", "f-2")
    assert table.names() == ["Gaol", "Wren"]


def test_dropping_takes_its_facts_and_links_and_is_undone_whole(table, sit):
    propose_party(table)
    propose(table, "f-1", "Wren", "She hides.")
    more = {"relation": {"to": "Gaol", "type": "inmate"}, "sets": {"location": "Gaol"}}
    propose(table, "f-2", "Tobin", "He is held.", about=[GAOL, "Wren"], **more)
    before, session = table.files(), sit()
    keep(session, drop=["Wren", "Gaol"]).undo()
    assert table.files() == before
    approve_all(keep(session, drop=["Wren", "Gaol"]))
    assert table.names() == ["The Party", "Tobin"]
    held = table.yaml("characters/tobin.yaml")["facts"][-1]
    assert held["sets"] == {"location": "Gaol"} and not held.keys() & {"about", "relation"}
    assert [r["text"] for r in cli("proposals", "list", "--rejected", "--json").json] == [
        "She hides."
    ]


def test_a_name_may_be_another_or_of_another_category(table, sit):
    cli("entities", "new", "The Stockade", "--category", "locations")
    propose_party(table)
    propose(table, "f-1", "Wren", "She is held.", about=[GAOL])
    propose(table, "f-2", "Birdie", "She sings.")
    session = sit()
    for name, change in (
        ("Gaol", {"same_as": "stockade"}),
        ("Birdie", {"same_as": "Wren"}),
        ("Tobin", {"category": "items"}),
    ):
        session.decide_together(d.ChangeName(names(session)[name], **change))
    with pytest.raises(LoreError, match="always a faction"):
        session.decide_together(d.ChangeName(names(session)["The Party"], category="items"))
    approve_all(keep(session))
    assert sorted(table.names()) == ["The Party", "The Stockade", "Tobin", "Wren"]
    assert table.has("items/tobin.yaml") and "She sings." in table.said("Birdie")
    assert table.facts("Wren")[1]["about"] == [cli("entities", "show", "Gaol", "--json").json["id"]]


@pytest.mark.parametrize("secret", [False, True])
def test_a_kept_name_outlives_its_facts_unless_it_is_a_thread(table, sit, secret):
    propose(table, "f-1", "Wren", "She hides.", secret=secret)
    propose(table, "f-2", "Find Wren", "They look.", category="threads")
    session = keep(sit())
    session.decide_together(d.DecidePage(reject=list(session.queue)))
    assert table.names() == ["Wren"] and table.said("Wren") == []
    assert ("Wren" in players_see()) != secret
    cli("reject-ingest", "one", "--yes")
    assert table.names() == []


def test_a_page_holds_back_what_its_own_approvals_put_in_doubt(table, sit):
    propose(table, "f-1", "Wren", "Wren poisoned the old harbour master.", secret=True)
    propose(table, "f-2", "Tobin", "Tobin saw that Wren poisoned the old harbour master.")
    propose(table, "f-3", "Tobin", "Tobin is tall.")
    propose(table, "f-4", "Tobin", "Tobin is short.", contradicts="f-3")
    approve_all(session := keep(sit()))
    assert [proposal.id for proposal in session.queue] == ["f-2", "f-4"]


def test_a_page_that_changed_meanwhile_is_not_approved(table, sit):
    propose(table, "f-1", "Wren", "She hides.")
    session = keep(sit())
    propose(table, "f-1", "Wren", "She flies.")
    with pytest.raises(ConflictError):
        approve_all(session)
    assert table.names() == [] and session.queue[0].text == "She flies."


@pytest.mark.parametrize(
    ("decision", "links"),
    [
        (d.Amend("Wren was held in the Gaol for debt."), ["Gaol", "Guards"]),
        (d.Amend("Wren is held for debt by Oda and Tobin."), ["Guards", "Oda", "Tobin"]),
        (d.Amend("Wren owns a boat."), []),
        (d.Unlink(0), ["Guards"]),
    ],
)
def test_links_follow_the_wording(table, sit, decision, links):
    cli("entities", "new", "Oda")
    more = {"about": [GAOL, "Guards"], "relation": {"to": "Gaol", "type": "inmate"}}
    propose(table, "f-1", "Wren", "Wren is held in the Gaol for debt.", **more)
    propose(table, "f-2", "Tobin", "He rows.")
    sit().decide(decision)
    edited = table.proposals()[0]
    assert (edited["about"], bool(edited["relation"])) == (links, "Gaol" in links)


@pytest.mark.parametrize("approved", [False, True])
def test_a_restored_proposal_is_ended_as_it_was(table, approved):
    held, free, *_ = table.propose()
    path = f".wiki-state/pending/one/proposals/{free['id']}.yaml"
    table.write(path, f"{table.text(path)}ends: [{held['id']}]\n")
    cli("proposals", "reject", held["id"])
    if approved:
        cli("proposals", "approve", free["id"])
    cli("proposals", "restore", held["id"])
    cli("review", "--yes")
    assert [f["id"] for f in table.facts("Maren Vale") if f["former"]] == [held["id"]]


def test_no_fact_ends_a_proposal_that_has_gone(table):
    held, free, *_ = table.propose()
    path = f".wiki-state/pending/one/proposals/{free['id']}.yaml"
    table.write(path, f"{table.text(path)}ends: [{held['id']}]\n")
    cli("proposals", "approve", free["id"])
    table.write("sources/one/reading.md", READING.replace("thirty years", "ages"))
    cli("plan", "one", "--engine", "offline")
    cli("extract", "one")
    assert "ends" not in table.yaml("characters/maren-vale.yaml")["facts"][0]
