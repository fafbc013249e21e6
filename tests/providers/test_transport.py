"""`Model` checks, repairs, caches and rehearses whatever the transport is."""

import pytest

from auto_lorebook.providers.cache import ReplyCache
from auto_lorebook.providers.faults import CallError
from auto_lorebook.providers.model import Model, Question
from auto_lorebook.providers.schemas import Answer
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.providers.server.transport import ServerTransport
from auto_lorebook.providers.transport import Transport


class Names(Answer):
    names: list[str]


WHO = Question("Rules", "Who?", Names, 10)


class Queued(Transport):
    def __init__(self, *replies):
        super().__init__("queue", "m", 4096, 0.8)
        self.replies, self.calls = list(replies), []

    def send(self, call):
        self.calls.append(call)
        call.meter.count(5, 2)
        return self.replies.pop(0)


def test_a_reply_is_repaired_once_and_then_cached(tmp_path):
    queue = Queued('{"names": 3}', 'Here: ```json\n{"names": ["Wren"]}\n```')
    model = Model(queue, ReplyCache(tmp_path))
    with model.rehearsing() as usage:
        assert model.ask(WHO).names == []
    assert (usage.calls, queue.calls) == (1, [])
    assert model.each(model.ask, [WHO, WHO]) == [Names(names=["Wren"])] * 2
    first, repair = queue.calls
    assert (first.shape.schema["required"], len(first.messages)) == (["names"], 1)
    assert "cannot be used" in repair.messages[-1]["content"]
    assert (model.meter.usage.calls, model.meter.usage.cached) == (2, 1)


def test_two_bad_replies_fail_the_call():
    with pytest.raises(CallError, match="twice"):
        Model(Queued("No.", "No!"), ReplyCache(None)).ask(WHO)


def test_a_transport_that_cannot_stream_talks_in_one_piece():
    model = Model(Queued("Good evening."), ReplyCache(None))
    assert list(model.talk("Rules", [{"role": "user", "content": "Hello"}])) == ["Good evening."]


def test_a_reply_that_the_first_release_cached_is_still_found(tmp_path):
    (tmp_path / "7cdbe4fa39d17c9aa29d92e74b10398d.json").write_text('{"names": ["Wren"]}')
    transport = ServerTransport(Server("http://127.0.0.1/v1", "m"))
    transport.send = lambda call: pytest.fail("It was asked again.")
    assert Model(transport, ReplyCache(tmp_path)).ask(WHO).names == ["Wren"]
