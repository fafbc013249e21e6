"""`ask`: what is shown with no model, and what code lets a model say."""

import pytest
from model_server import error
from support import cli

MAREN = """\
entity: Maren Vale
aliases: [the Lamp Widow]
facts:
  - {text: Maren Vale has kept the lighthouse for 30 years., source_id: one, locator: line 2}
  - {text: Maren Vale drowned her brother., status: hearsay}
  - {text: Maren Vale is a mermaid., status: disproven}
  - {text: Maren Vale hides a zabbit in the lighthouse., secret: true}
"""


@pytest.fixture(autouse=True)
def wiki(table):
    table.ingest()
    table.write("characters/maren-vale.yaml", MAREN)
    table.write("characters/oda.yaml", "entity: Oda\nfacts: [Oda runs a tavern.]\n")


def says(text, evidence):
    """A model that cites the first piece of evidence holding those words."""

    def answer(call):
        number = next(
            (n for n, row in enumerate(call.section("evidence"), 1) if evidence in row), 99
        )
        return {"sentences": [{"text": text, "facts": [number]}]}

    return answer


def test_offline_it_shows_the_best_facts_and_passages_and_what_they_lack():
    out = cli("ask", "Who kept the lighthouse from dragons?").out
    assert "[1] Maren Vale has kept the lighthouse for 30 years. (one, line 2)" in out
    assert "(passage)" in out
    assert "nothing found has 'dragons'" in out
    assert cli("ask", "lighthouse", "--json").json["known"] is None


def test_an_answer_cites_numbered_evidence(server):
    server.answer = says("The Lamp Widow has kept it for 30 years.", "30 years")
    assert cli("ask", "Who keeps the lighthouse?").out == (
        "The Lamp Widow has kept it for 30 years. [1]\n\n"
        "[1] Maren Vale has kept the lighthouse for 30 years. (one, line 2)\n"
    )
    reply = cli("ask", "Who keeps the lighthouse?", "--json").json
    assert (reply["known"], reply["sentences"][0]["evidence"]) == (True, [1])
    assert reply["evidence"][0]["source_id"] == "one"
    assert len(server.calls) == 1


def test_it_says_when_the_wiki_does_not_know(server):
    assert cli("ask", "xylophones?").out == "The wiki does not know.\n"
    assert server.calls == []
    server.queue = [{"sentences": []}]
    assert cli("ask", "How tall is Maren Vale?").out == "The wiki does not know.\n"


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("Maren Vale has kept the lighthouse.", "not among the evidence"),
        ("Maren Vale has kept the lighthouse for 40 years.", "30 years"),
        ("Maren Vale has kept the lighthouse of Neverwinter.", "30 years"),
        ("Oda has kept the lighthouse.", "30 years"),
        ("Maren Vale breeds horses.", "30 years"),
    ],
)
def test_what_the_evidence_does_not_say_is_never_shown(server, text, evidence):
    server.answer = says(text, evidence)
    result = cli("ask", "Who keeps the lighthouse?", code=1)
    assert text not in result.out
    assert "for 30 years" in result.out
    assert len(server.calls) == 2


def test_doubtful_evidence_is_marked_in_the_answer(server):
    server.queue = [
        says("She drowned her brother.", "(hearsay)"),
        says("She is a mermaid.", "(disproven)"),
    ]
    assert cli("ask", "Maren's brother?").out.startswith("Unconfirmed: She drowned")
    assert "disproven" in cli("ask", "Is Maren a mermaid?", "--json").json["answer"]


def test_a_failing_server_leaves_the_evidence(server):
    server.queue = [error(401)]
    reply = cli("ask", "lighthouse", "--json", code=1).json
    assert (reply["answer"], bool(reply["evidence"])) == (None, True)
    assert "config key" in reply["error"]


def test_no_secret_or_unshared_passage_reaches_the_model(server):
    server.answer = {"sentences": []}
    cli("ask", "What does Maren Vale hide in the lighthouse?", "--as", "players")
    cli("ask", "What does Maren Vale hide in the lighthouse?")
    seen = [("zabbit" in call.prompt, "pizza" in call.prompt) for call in server.calls]
    assert seen == [(False, False), (True, True)]
