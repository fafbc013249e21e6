"""`context.budget`, `context.depth` and `context.director`, and the flags that win over them."""

import pytest
from support import cli

from auto_lorebook import Lorebook

pytestmark = pytest.mark.usefixtures("wiki")


def test_a_saved_budget_holds_until_a_flag_is_given(wiki):
    cli("config", "set", "context.budget", "0")
    assert "piers" not in cli("context", "Gullwick").out
    assert "piers" in cli("context", "Gullwick", "--budget", "500").out
    view = Lorebook.open(wiki.root).view("players")
    assert "piers" not in view.context("Gullwick").text
    assert "piers" in view.context("Gullwick", budget=500).text


def test_a_saved_depth_holds_in_chat(model):
    cli("config", "set", "context.depth", "1")
    cli("chat", stdin="Gullwick.\n")
    assert "piers" in model.calls[0].prompt
    cli("chat", stdin="Hello.\n")
    assert "piers" not in model.calls[1].prompt


def test_a_saved_director_is_asked_unless_it_is_turned_off(model):
    model.answer = lambda call: {"entries": []}
    cli("config", "set", "context.director", "true")
    cli("context", "Hello.", "--no-director")
    assert model.calls == []
    cli("context", "Hello.")
    assert len(model.calls) == 1


@pytest.mark.parametrize(("key", "value"), [("budget", "1.5"), ("depth", "x"), ("director", "2")])
def test_a_bad_value_is_refused(key, value):
    assert "was not set" in cli("config", "set", f"context.{key}", value, code=1).err
