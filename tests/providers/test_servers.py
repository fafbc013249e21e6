"""Agreeing with the real servers' ways."""

import re

import pytest
from model_server import Raw, completion, error, naive, streamed
from support import GAME, cli

from auto_lorebook.providers.faults import CallError, StopError, TooLongError
from auto_lorebook.providers.server.replies import reported_cost, without_thoughts
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.providers.server.statuses import fault


@pytest.mark.parametrize(
    ("status", "body", "kind", "words"),
    [
        (
            400,
            {"message": "Provider error", "metadata": {"raw": "No pirates"}},
            CallError,
            "pirates",
        ),
        (403, {"message": "Not available in your region"}, StopError, "where you are"),
        (403, {"message": "Flagged"}, CallError, "Flagged"),
        (400, {"message": "No", "code": "max_tokens_exceeded"}, TooLongError, "400"),
    ],
)
def test_a_refusal_is_understood(status, body, kind, words):
    found = fault(Server("http://127.0.0.1/v1", "a"), status, {"error": body})
    assert isinstance(found, kind) and words in str(found)


@pytest.mark.parametrize(
    ("usage", "upstream", "cost"),
    [
        ({"cost": 1, "is_byok": True}, 20, 21),
        ({"cost": 0}, 20, 20),
        ({"cost": 20, "is_byok": False}, 20, 20),
        ({"cost": 20}, None, 20),
    ],
)
def test_what_the_provider_bills_a_users_own_key_counts(usage, upstream, cost):
    details = {"cost_details": {"upstream_inference_cost": upstream}}
    assert reported_cost({"usage": usage | details}) == cost


def test_an_effort_is_sent_until_it_is_refused_and_the_estimate_learns_from_usage(table, server):
    def estimate():
        told = cli("read", "two", "--estimate").out
        return int(re.search(r"([\d,]+) prompt", told)[1].replace(",", ""))

    table.ingest(), table.ingest("two", GAME.replace("Maren", "Karen"))
    before = estimate()
    server.queue = [error(400, '"a" does not support thinking')]
    server.answer = lambda call: completion(
        naive(call), usage={"prompt_tokens": len(call.prompt) // 2 | 1}
    )
    cli("read", "one", "--yes")
    assert [call.body.get("reasoning_effort") for call in server.calls] == ["low", None]
    assert "response_format" in server.calls[1].body
    assert 1.9 < estimate() / before < 2.1


def test_thoughts_with_no_opening_mark_are_held_back_once_they_are_expected(table, server):
    assert [*without_thoughts(iter(["Plain ", "words."]), may_be_thinking=True)] == ["Plain words."]
    server.answer = lambda call: (
        streamed("I wonder.", "</think>", "Hello.") if call.body.get("stream") else Raw({}, 400)
    )
    said = cli("chat", stdin="One.\nTwo.\n").out
    assert (said.count("I wonder"), said.count("Hello.")) == (1, 2)
    assert "I wonder" not in cli("memory", "list").out


def test_a_wrong_embedding_model_names_its_own_option(table, server):
    table.learn()
    cli("config", "set", "search.embeddings", "nonesuch")
    server.answer = error(404, "model not found")
    assert "Check search.embeddings" in " ".join(cli("search", "lighthouse").err.split())
