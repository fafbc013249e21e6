"""Nothing that a view hides, or that was said in private, reaches another speaker."""

import pytest
from chatting import chat, last, turns
from model_server import error, streamed
from recall.test_views import PLAYERS, THEN, VIEWS, WREN, build, stand
from support import cli

PAIR = ["Maren Vale", "narrator", "--as", "players"]


@pytest.mark.parametrize(
    ("cast", "view"),
    [
        (["Oda", "Wren"], WREN),
        (["narrator", *WREN], WREN),
        (["Maren", "Wren", "narrator", *PLAYERS], PLAYERS),
        (["Maren", "narrator", *THEN], THEN),
        (["Maren", "Wren", *PLAYERS, *THEN], PLAYERS + THEN),
    ],
)
def test_nothing_hidden_reaches_a_prompt_the_terminal_or_memory(table, model, cast, view):
    build(table)
    stand(table)
    lines = ["/scene place=Gullwick", "Who was born? Maren, Wren, the seal, the ferry, all of you"]
    lines += ["/why", "/retry", "/why", "@all Oda Crew Toll Oar", "/undo", "/next", "/who", "/new"]
    result = chat(*lines, "/next", "/why", args=[*cast, "--recursive", "--persona", "Ash: tall"])
    kept = [path.read_text("utf-8") for path in table.root.glob(".wiki-state/memory/*/*.jsonl")]
    seen = " ".join([result.out, result.err, *kept, *(c.prompt for c in model.calls)]).lower()
    assert kept and "keeps the light" in seen
    assert [word for word in VIEWS[view] if word in seen] == []


def test_a_narrator_who_knows_everything_tells_the_others_nothing_unsaid(wiki, model):
    chat("@all What of Maren Vale's cellar?", "/retry", args=["narrator", "Maren Vale"])
    narrators, *hers = (call.prompt for call in model.calls if call.body.get("stream"))
    assert "zabbit" in narrators and len(hers) == 2
    assert ["Wumpet" in prompt and "zabbit" not in prompt for prompt in hers] == [True, True]


@pytest.mark.parametrize("first", [streamed("Aye."), error(400)], ids=["answered", "failed"])
def test_a_whisper_that_is_retried_stays_a_whisper(wiki, model, first):
    model.queue = [first, streamed("Hide the blivet.")]
    lines = ["/whisper Maren I stole the fnord.", "/retry", "Narrator, go on.", "/why"]
    result = chat(*lines, args=PAIR, code=None)
    assert "Maren Vale (whispering): Hide the blivet." in result.out
    seen = last(model).prompt + str(turns(*PLAYERS))
    assert "go on" in seen and "fnord" not in seen and "blivet" not in seen


def test_undo_takes_back_a_whisper_and_nothing_that_was_said_aloud(wiki, model):
    chat("Narrator, hello.", "/whisper Maren I stole the fnord.", "/undo", args=PAIR)
    for agent in ("Maren Vale", "narrator"):
        kept = turns("--agent", agent, *PLAYERS)
        assert [turn["text"] for turn in kept] == ["Narrator, hello.", "So it is."]


def test_a_whisper_comes_into_canon_as_a_secret(wiki, model):
    aloud, whispered = "Odo Brack is the harbourmaster.", "Odo Brack is a smuggler of fnords."
    model.queue = [streamed(aloud), streamed(whispered)]
    chat("Narrator, who runs the port?", "/whisper Maren And in truth?", args=PAIR)
    cli("run", cli("memory", "send", *PLAYERS).out.strip(), "--engine", "offline", "--yes")
    assert whispered in cli("context", "Odo Brack").out
    seen = cli("context", "Odo Brack", *PLAYERS).out
    assert aloud in seen and "fnord" not in seen
