"""`/retry`, `/undo` and `/new`, and what they leave in memory."""

import json

import pytest
from chatting import chat, last, turns
from model_server import error, streamed
from support import cli

pytestmark = pytest.mark.usefixtures("wiki")


def stored(wiki):
    return "".join(path.read_text() for path in wiki.root.glob(".wiki-state/memory/*/*.jsonl"))


def texts(*args):
    return [turn["text"] for turn in turns(*args)]


def test_undo_erases_the_turns_and_their_facts_from_everyone(wiki, model):
    both = ["Maren Vale", "narrator"]
    chat("I own a ferret.", "I own a grue.", args=both)
    assert stored(wiki).count("Noted: I own a grue.") == 2
    assert "and 2 replies" in chat("/undo", args=both).err
    assert "grue" not in stored(wiki)
    chat("Go on.", args=both)
    assert stored(wiki).count("Noted: I own a ferret.") == 2


def test_undo_reaches_one_who_has_left(wiki, model):
    chat("I own a grue.", "/leave Maren", "/undo", args=["Maren Vale", "narrator"])
    assert stored(wiki) == ""


def test_undo_takes_a_fact_that_was_credited_to_the_wrong_turn(wiki, model):
    wrong = {"notes": [{"kind": "fact", "text": "They own a grue.", "turns": [1]}]}
    model.queue = [streamed("Aye."), streamed("Aye."), wrong]
    chat("Hello.", "I own a grue.", "/undo")
    assert len(model.calls) == 3
    assert "grue" not in stored(wiki)


def test_undo_takes_one_unasked_turn_at_a_time(model):
    chat("One.", "/next", "/next", "/undo")
    assert texts() == ["One.", "So it is.", "So it is."]


def test_a_group_cannot_undo_a_private_talk(model):
    chat("One.", args=["Maren Vale"])
    assert "nothing to undo" in chat("/undo", args=["Maren Vale", "narrator"], code=1).err


def test_retry_replaces_the_reply_and_what_came_of_it(wiki, model):
    model.queue = [streamed("Aye."), streamed("A grue appears.")]
    chat("One.", "Two.")
    assert "Noted: A grue appears." in stored(wiki)
    chat("/retry")
    assert "grue" not in last(model).prompt + stored(wiki)
    assert texts() == ["One.", "Aye.", "Two.", "So it is."]
    assert len({turn["conversation"] for turn in turns()}) == 1


def test_a_retry_that_fails_keeps_the_old_reply(model):
    model.queue = [streamed("Aye."), error(401)]
    chat("One.", "/retry", code=1)
    assert texts() == ["One.", "Aye."]


def test_retry_answers_a_line_whose_call_failed(model):
    model.queue = [error(401)]
    chat("One.", code=1)
    chat("/retry")
    assert texts() == ["One.", "So it is."]


def test_a_retry_is_not_heard_by_one_who_came_later(model):
    chat("One.", "/join narrator", "/retry", args=["Maren Vale"])
    assert texts() == []
    assert texts("--agent", "Maren Vale") == ["One.", "So it is."]


def test_new_drops_the_history_and_the_scene_but_not_what_was_learned(model):
    chat("/pin No gore.", "/scene time=dusk", "I own a ferret.", "Two.", "/new")
    assert "nothing to undo" in chat("/undo", code=1).err
    chat("What of my ferret?")
    system, *talk = (message["content"] for message in last(model).body["messages"])
    assert talk == ["What of my ferret?"]
    assert [text in system for text in ("Noted: I own a ferret.", "No gore", "dusk")] == [1, 1, 0]
    assert len(texts()) == 6


def test_a_memory_with_unnumbered_turns_can_be_retried_sent_and_undone(wiki, model):
    turn = {"schema_version": 1, "kind": "turn", "at": "2026-03-12T10:00:00Z"}
    rows = [
        turn | {"id": role, "conversation": "chat-1", "role": role, "speaker": name, "text": text}
        for role, name, text in [("user", "User", "Old."), ("assistant", "Narrator", "Older.")]
    ]
    wiki.write(".wiki-state/memory/narrator/gm.jsonl", "".join(f"{json.dumps(r)}\n" for r in rows))
    chat("/retry")
    assert texts() == ["Old.", "So it is."]
    source = cli("memory", "send").out.strip()
    [log] = (wiki.root / "sources" / source).glob("*.jsonl")
    assert len(log.read_text().splitlines()) == 2
    chat("/undo")
    assert texts() == []
