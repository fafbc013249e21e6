"""`chat`, from a pipe and at a terminal, against a model on loopback."""

import threading

import pytest
from chatting import chat, last, turns
from model_server import Raw, completion, error, streamed
from support import Terminal, cli

pytestmark = pytest.mark.usefixtures("wiki")


def test_without_a_model_it_says_how_to_set_one_up():
    assert "config key" in chat("Hello", code=1).err


def test_each_line_is_a_turn_with_its_lore_and_the_talk_so_far(model):
    result = chat("We reach Gullwick.", "", "And then?", "/why", "/quit", "Unheard")
    assert result.out == "So it is.\nSo it is.\n"
    assert "Gullwick: keyword: Gullwick" in result.err
    assert "Used 3 calls" in result.err
    system, *talk = last(model).body["messages"]
    assert "eleven piers" in system["content"]
    assert "lighthouse" not in system["content"]
    assert [m["content"] for m in talk] == ["We reach Gullwick.", "So it is.", "And then?"]


def test_the_scene_and_pins_last_and_call_for_lore(model):
    chat("/scene place=the Gullwick docks, time=dusk", "/scene weather thick fog", "/pin No gore.")
    chat("/pin Brief.", "/unpin 2", "/scene time=", "Look round.")
    system = last(model).body["messages"][0]["content"]
    assert "eleven piers" in system
    assert system.endswith(
        "<scene>\nplace: the Gullwick docks\nweather: thick fog\n</scene>\n"
        "<pinned_notes>\n- No gore.\n</pinned_notes>\n"
    )
    assert "not set" in chat("/scene clear").err


@pytest.mark.parametrize(
    "line",
    ["/scene mood=grim", "/scene docks", "/unpin 4", "/wyh", "x" * 10**6],
    ids=lambda s: s[:16],
)
def test_a_bad_line_is_refused_and_the_chat_goes_on(model, line):
    assert chat(line, "Hello", code=1).out == "So it is.\n"


def test_a_character_knows_only_their_own_view(model):
    chat("Maren Vale is at Gullwick. Who is a lich?", args=["maren vale"])
    prompt = last(model).prompt
    assert prompt.count("keeps the lighthouse") == prompt.count("sank the Wumpet") == 1
    assert "zabbit" not in prompt
    assert "Qorvax" not in prompt
    chat("Who are you?", args=["Maren Vale", "--as", "players"])
    assert "lighthouse" in last(model).prompt
    assert "Wumpet" not in last(model).prompt
    assert "their own view" in chat(args=["Maren Vale", "--as", "gm"], code=1).err
    assert "Qorvax" not in chat(args=["Qorva", "--as", "players"], code=1).err
    assert "not the characters" in chat(args=["Gullwick"], code=1).err


def test_nothing_from_the_game_masters_chat_reaches_the_players(model):
    chat("/pin Qorvax lies.", "/scene phase=zabbit hunt", "Maren Vale has a zabbit.", "Go on.")
    model.calls.clear()
    result = chat("Tell me of Maren Vale.", "More.", "/why", "/pin", args=["--as", "players"])
    listed = cli("memory", "list", "--as", "players", "--json")
    seen = "".join([result.out, result.err, listed.out, *(call.prompt for call in model.calls)])
    assert "lighthouse" in seen
    assert not [word for word in ("zabbit", "Qorvax", "Wumpet") if word in seen]


def test_an_old_fact_comes_back_once_its_turn_has_left_the_history(model):
    chat("My ferret is called Biscuit.", *(f"Step {n}." for n in range(13)))
    chat("What is my ferret called?")
    system, *talk = last(model).body["messages"]
    assert "Noted: My ferret is called Biscuit." in system["content"]
    assert "Summary of 6." in system["content"]
    assert "Biscuit" not in str(talk)


def test_a_small_context_is_never_overfilled(model):
    cli("config", "set", "models.primary_context_window", "3000")
    chat(*[f"{n} " + "word " * 400 for n in range(6)])
    assert max(len(call.prompt) for call in model.calls) // 4 <= 2400


@pytest.mark.parametrize(
    "reply",
    [
        streamed("Half a", {"error": {"code": 502, "message": "Provider died"}}, finish=None),
        streamed("Half a", b"{not json", finish=None),
        streamed("Half a", b"[1]", finish=None),
        streamed("Half a", finish=None),
        streamed("Half a", finish="length"),
        streamed("Half a", finish="content_filter"),
    ],
)
def test_a_reply_that_breaks_off_is_kept_and_not_repeated(model, reply):
    model.queue = [reply]
    result = chat("One", "Two", code=1)
    assert result.out == "Half a\nSo it is.\n"
    assert "Error" in result.err
    assert [(turn["text"], turn["unfinished"]) for turn in turns()[:2]] == [
        ("One", False),
        ("Half a", True),
    ]


@pytest.mark.parametrize(
    "fault",
    [
        error(429, retry_after="0"),
        Raw("", status=0),
        Raw("<html>"),
        Raw({"error": {"code": 502, "message": "Provider died"}}),
        streamed(),
        error(400, "Unknown field stream_options"),
        error(400, "Use max_completion_tokens"),
        completion("So it is."),
        streamed("<th", "ink>Hm.</thi", "nk>\n\n", "So it is."),
    ],
)
def test_what_goes_wrong_before_the_first_word_is_not_seen(model, fault):
    model.queue = [fault]
    assert chat("One").out == "So it is.\n"


def test_a_turn_with_no_reply_is_kept_and_joins_the_next(model):
    model.queue = [error(401)]
    assert chat("One", "Never sent", code=1).out == ""
    chat("Two")
    assert last(model).body["messages"][1:] == [{"role": "user", "content": "One\n\nTwo"}]


def test_the_cost_limit_holds(model):
    cli("config", "set", "models.output_price", "15")
    assert "--max-cost" in chat("One", args=["--max-cost", "0.001"], code=1).err
    assert model.calls == []


def test_at_a_terminal_it_streams_stops_and_sees_hand_edits(wiki, model):
    never = threading.Event()
    model.queue = [streamed("The \x1b]0;pwned\x07 tide turns and ", never)]
    terminal = Terminal("chat", "Maren Vale").sees("known to them").sees("You:")
    terminal.press("Hello\r", "tide turns and").press("\x03", "Stopped.")
    never.set()
    wiki.replace("locations/gullwick.yaml", "eleven", "twelve")
    terminal.sees("Stopped.\n\nYou:").press("And Gullwick?\r", "So it is.\n\nYou:")
    terminal.press("/why\r", "twelve piers").sees("3 turns\n\nYou:")
    assert terminal.press("\x04").ends() == 0
    assert b"\x1b]0;pwned" not in terminal.raw
    assert turns("--agent", "Maren Vale")[1]["unfinished"]


def test_the_date_in_view_is_sent_after_all_that_a_cache_can_hold(wiki, model):
    wiki.write("concepts/tides.yaml", "entity: Tides\nactivation: {pinned: true}\nfacts: [Odd.]\n")
    wiki.write("events/fair.yaml", "entity: The fair\ndate: 1492-3-4\n")
    wiki.write("events/coup.yaml", "entity: The coup\ndate: 1499\nsecret: true\n")
    chat("Hello.", args=["Maren Vale"])
    steady, passing = last(model).prompt.split("</character>\n")
    assert "Odd." in steady and "The date in the story is 4 March 1492." in passing
    wiki.write("events/flood.yaml", "entity: The flood\ndate: 1493\n")
    chat("Hello.", args=["Maren Vale"])
    assert last(model).prompt.startswith(steady) and "story is 1493." in last(model).prompt
