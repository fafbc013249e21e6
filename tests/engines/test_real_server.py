"""Opt-in: the whole pipeline against a real local model.

With Ollama serving one, such as a small one built from HuggingFaceTB/SmolLM2-360M-Instruct:

    AUTO_LOREBOOK_TEST_URL=http://127.0.0.1:11434/v1 AUTO_LOREBOOK_TEST_MODEL=smol pytest THIS_FILE
"""

import os

import pytest
from support import GAME, cli

URL = os.environ.get("AUTO_LOREBOOK_TEST_URL")

pytestmark = pytest.mark.skipif(not URL, reason="AUTO_LOREBOOK_TEST_URL is not set")


@pytest.fixture(autouse=True)
def configured(table):
    cli("config", "set", "models.base_url", URL)
    cli("config", "set", "models.primary", os.environ.get("AUTO_LOREBOOK_TEST_MODEL", "smol"))


def test_a_game_goes_from_ingest_to_review(table):
    cli("config", "set", "models.primary_context_window", "4096")
    table.ingest()
    assert "Used " in cli("read", "one", "--yes").err
    cli("plan", "one")
    cli("extract", "one")
    proposals = table.proposals()
    assert proposals
    spoken = " ".join(line.partition(": ")[2] for line in GAME.splitlines())
    for proposal in proposals:
        assert proposal["quote"] in spoken if proposal["quote"] else proposal["flags"]
    cli("proposals", "approve", proposals[0]["id"])
    assert table.said(proposals[0]["entity"]) == [proposals[0]["text"]]
