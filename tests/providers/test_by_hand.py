"""`--by-hand`: prompts in a folder, and the replies that a person saves beside them."""

import json
import os
import random
import sys
from pathlib import Path

import pytest
from model_server import asked_in, claim, naive, reading
from support import GAME, Terminal, cli, commands_with

DESK = Path("prompts")
RUN = ("run", "one", "--by-hand", DESK, "--yes")


def reply_to(prompt):
    return prompt.with_name(prompt.name.replace(".prompt.md", ".reply.txt"))


def due():
    return [prompt for prompt in sorted(DESK.glob("*.prompt.md")) if not reply_to(prompt).exists()]


def answer(prompt, every=0):
    return json.dumps(naive(asked_in(prompt.read_text("utf-8")), every))


def answer_all(every=0):
    prompts = due()
    for prompt in prompts:
        reply_to(prompt).write_text(f"Here it is:\n```json\n{answer(prompt, every)}\n```", "utf-8")
    return prompts


def long_game(turns):
    """About 25 tokens a turn, each with words of its own."""
    pick = random.Random(1).choice
    things = ["rope", "lamp", "barge", "bell", "reed", "gull", "tide", "pier", "net", "coin"]
    lines = (" ".join(pick(things) for _ in range(12)) for _ in range(turns))
    return "".join(f"GM: Then {line} with old Odric {n}.\n" for n, line in enumerate(lines))


def test_every_command_that_calls_a_model_takes_it():
    spending = commands_with("--max-cost") - {"ingest"}  # which can pay only to transcribe
    directing = commands_with("--director") - {"serve"}  # which cannot keep a chat program waiting
    assert commands_with("--by-hand") >= spending | directing


def test_a_long_game_takes_four_prompts_and_two_rounds(table):
    table.ingest("one", long_game(3600))
    assert "4 prompts" in cli(*RUN, "--estimate").out
    assert not DESK.exists()
    assert "secrets" in cli(*RUN).err
    assert len(answer_all(every=20_000)) == 4
    cli(*RUN)
    assert len(answer_all()) == 1
    cli(*RUN)
    assert table.said("Odric")
    assert due() == []
    cli("check")


def test_smaller_chats_get_smaller_prompts_in_place_of_the_large(table):
    table.ingest("one", long_game(800))
    cli(*RUN)
    cli("config", "set", "models.by_hand_tokens", "6000")
    listed = cli(*RUN).err
    assert len(due()) > 4
    assert all(prompt.name in listed and prompt.stat().st_size <= 6000 * 4 for prompt in due())


def test_a_reply_outlives_a_change_to_the_wiki_and_may_be_in_any_encoding(table):
    table.ingest()
    cli(*RUN)
    (prompt,) = due()
    assert '"first_turn":{"type":"integer"}' in prompt.read_text("utf-8")
    Path(f"{reply_to(prompt)}.txt").write_text(prompt.read_text("utf-8") + answer(prompt), "utf-16")
    table.write("locations/gullwick.yaml", "entity: Gullwick\n")
    assert "Read " in cli("read", "one", "--by-hand", DESK, "--yes").err


def test_a_cut_off_reply_keeps_what_is_whole_and_asks_for_the_rest(table):
    table.ingest()
    cli(*RUN)
    (prompt,) = due()
    whole = json.loads(answer(prompt))
    text = json.dumps(whole)
    reply_to(prompt).write_text(
        text[: text.index("grey") if "grey" in text else text.index("flood")]
    )
    assert "cut off" in cli(*RUN).err
    (rest,) = due()
    asked = rest.read_text("utf-8")
    assert "eleven stone piers" in asked
    assert json.dumps(whole["claims"][0], separators=(",", ":")) in asked
    reply_to(rest).write_text(json.dumps({"claims": whole["claims"][1:], "names": whole["names"]}))
    cli(*RUN)
    reading_file = table.text("sources/one/reading.md")
    assert [reading_file.count(found["text"]) for found in whole["claims"]] == [1] * len(
        whole["claims"]
    )


def test_a_person_can_do_without_the_rest(table):
    table.ingest()
    cli(*RUN)
    text = answer(due()[0])
    reply_to(due()[0]).write_text(text[: text.index("flood")])
    cli(*RUN)
    reply_to(due()[0]).write_text("{}\n")
    cli(*RUN)
    assert table.said("Maren Vale") == [GAME.split("\n")[1].removeprefix("GM: ")]


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ("Sorry, I can't.", "no JSON"),
        ({"findings": []}, "no JSON"),
        (reading({"first_turn": 2, "subject": "Maren Vale"}), "claims.0.quote"),
        ({"prompt": "two-read-1-0a1b2c"} | reading(), "another prompt, two-read-1-0a1b2c"),
        (reading(*(claim(n, "Oda", f"Oda rows boat {n}.") for n in (1, 2, 3))), "another prompt"),
    ],
)
def test_a_bad_reply_is_named_and_kept_and_can_be_replaced(table, bad, why):
    table.ingest()
    before = table.files()
    cli(*RUN)
    (prompt,) = due()
    reply_to(prompt).write_text(json.dumps(bad))
    said = " ".join(cli(*RUN, code=1).err.split())
    assert why in said
    assert f"{reply_to(prompt).name} cannot be used" in said
    assert why in prompt.read_text("utf-8")
    assert (table.files(), json.loads(reply_to(prompt).read_text())) == (before, bad)
    reply_to(prompt).write_text(answer(prompt))
    assert "Read " in cli(*RUN).err


def test_swapped_replies_are_both_noticed(table):
    table.ingest("one", long_game(800))
    cli(*RUN)
    first, second = due()
    reply_to(first).write_text(answer(second, 5000))
    reply_to(second).write_text(answer(first, 5000))
    assert " ".join(cli(*RUN, code=1).err.split()).count("another prompt") == 2


def test_prompts_stay_out_of_git_and_are_never_taken_for_a_source(table, tmp_path):
    table.git("init")
    table.ingest()
    for folder in (table.root, table.root / "prompts"):
        cli("run", "one", "--by-hand", folder)
        (prompt,) = folder.glob("*.prompt.md")
        reply_to(prompt).write_text(" ")
    seen = table.git("status", "--porcelain", "-uall").stdout
    assert "sources/one" in seen
    assert "prompt" not in seen and "reply" not in seen
    cli("check")
    (games := tmp_path / "games").mkdir()
    (games / "two.txt").write_text(GAME.replace("Maren", "Karen"))
    for _ in range(2):
        cli("run", games, "--by-hand", games / "prompts", "--yes")
    assert len(cli("sources", "list", "--json").json) == 2


def test_other_commands_pause_and_carry_on(table):
    table.learn()
    for words in (["ask", "Who keeps a grey cat?"], ["render", "--prose"]):
        assert cli(*words, "--by-hand", DESK).out == ""
        assert answer_all()
        if words[0] == "ask":
            reply = {"sentences": [{"text": "Maren Vale keeps a grey cat.", "facts": [1]}]}
            next(DESK.glob("ask*.reply.txt")).write_text(json.dumps(reply))
            assert "keeps a grey cat. [1]" in cli(*words, "--by-hand", DESK).out
        else:
            assert "Wrote 3 summaries" in cli(*words, "--by-hand", DESK).err
    talk = ("chat", "--by-hand", DESK)
    cli(*talk, stdin="Hello?\n")
    reply_to(due()[0]).write_text("The lamp turns.")
    assert cli(*talk, stdin="Hello?\n").out.strip() == "The lamp turns."
    assert [note["text"] for note in cli("memory", "list", "--layer", "L0", "--json").json] == [
        "Hello?",
        "The lamp turns.",
    ]


def test_a_players_prompt_holds_no_secret(table):
    table.learn()
    cli("facts", "add", "Maren Vale", "Maren Vale hides a zabbit in the lighthouse.", "--secret")
    for words in (["ask"], ["context", "--director"]):
        cli(*words, "What is in the lighthouse?", "--as", "players", "--by-hand", DESK)
    texts = [prompt.read_text("utf-8") for prompt in due()]
    assert len(texts) == 2
    assert "thirty years" in texts[0] and "zabbit" not in "".join(texts)


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in clipboard is xclip")
def test_at_a_terminal_the_clipboard_carries_both_ways(table, tmp_path):
    table.ingest()
    clipboard, tools = tmp_path / "clipboard", tmp_path / "tools"
    tools.mkdir()
    clipboard.write_text("something private")
    (tools / "xclip").write_text(
        f'#!/bin/sh\ncase "$*" in *-o*) cat "{clipboard}";; *) cat > "{clipboard}";; esac\n'
    )
    (tools / "xclip").chmod(0o755)
    env = {"DISPLAY": ":77", "WAYLAND_DISPLAY": "", "PATH": f"{tools}:{os.environ['PATH']}"}
    terminal = Terminal(*RUN, env=env).sees("Copy the reply")
    terminal.press("\r", "Nothing new")
    text = answer(clipboard)
    clipboard.write_text(text[:200])
    terminal.press("\r", "cut off").sees('"continue"')
    assert clipboard.read_text() == text[:200]
    terminal.press(f"\x1b[200~```json\r{text[200:]}\r```\x1b[201~\r", "plan-")
    terminal.press("q\r", "carries on")
    assert terminal.ends() == 0
    assert len(answer_all()) == 1
    cli(*RUN)
    assert len(table.said("Maren Vale")) == 2


@pytest.mark.parametrize("place", ["answer.txt", "the prompt's own file"])
def test_a_reply_that_is_saved_elsewhere_is_found(table, place):
    table.ingest()
    cli(*RUN)
    (prompt,) = due()
    named = {"prompt": prompt.name.removesuffix(".prompt.md")} | json.loads(answer(prompt))
    (DESK / place if "." in place else prompt).write_text(json.dumps(named))
    said = cli("read", "one", "--by-hand", DESK, "--yes").err
    assert f"Next: auto-lorebook plan one --by-hand {DESK}" in said


def test_a_plan_that_the_wiki_has_outdated_is_named(table):
    table.ingest()
    for _ in range(2):
        cli(*RUN)
        (plan,) = answer_all()
    table.write(
        "characters/maren-vale.yaml", "entity: Maren Vale\nfacts: [She keeps a lighthouse.]\n"
    )
    assert f"{reply_to(plan)} is not used" in " ".join(cli(*RUN).err.split())
    assert "not used" not in cli(*RUN).err


def test_the_reply_to_a_lone_prompt_is_named_outright(table):
    table.ingest()
    said = cli(*RUN).err
    (prompt,) = due()
    reply = prompt.name.replace(".prompt.md", ".reply.txt")
    assert f"Paste it into a new chat, save its reply beside it as {reply}, then" in said
