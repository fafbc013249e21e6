"""Several characters in one scene: who answers, who hears, and what stays with one of them."""

import json
import re
from pathlib import Path

import pytest
from chatting import chat, last, turns
from model_server import streamed
from support import Terminal, cli

from auto_lorebook.chat.addressing import addressed
from auto_lorebook.chat.agent import Agent

BOTH = ["Maren Vale", "Corvin Rusk"]


@pytest.fixture(autouse=True)
def corvin(wiki):
    wiki.write(
        "characters/corvin-rusk.yaml",
        "entity: Corvin Rusk\nfacts:\n  - He is the harbourmaster.\n"
        "  - {text: He forged the snerk., known_to: [Corvin Rusk]}\n",
    )
    wiki.write(
        "locations/plimth.yaml",
        "entity: Plimth\nsecret: true\n"
        "facts: [{text: It is a cove of glorps., known_to: [Maren Vale]}]\n",
    )


def speaker(call):
    found = re.search(r"<character>\n## (\w+)", call.prompt)
    return found and found[1]


def speakers(result):
    return [line.split()[0] for line in result.out.splitlines()]


def texts(name):
    return [turn["text"] for turn in turns("--agent", name)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Maren, who rang it?", "M"),
        ("Who rang it, rusk?", "C"),
        ("Corvin, what do you make of Maren?", "C"),
        ("Corvin and Maren, sit down.", "CM"),
        ("Is that so @Maren", "M"),
        ("Hello Lamp Widow!", "M"),
        ("I turn to Corvin and wait.", "C"),
        ("Is that so, Master Rusk?", "C"),
        ("Mrs. Vale, sit down.", "M"),
        ("What of old Corvin?", ""),
        ("What do you two think?", "MC"),
        ("What do you think of Corvin?", ""),
        ("I point at Corvin's hat.", ""),
        ("Marengo, the horse, is lame.", ""),
    ],
)
def test_who_is_addressed(line, expected):
    cast = [Agent(Path(), n, n, n, None, ("Lamp Widow",) * (n == BOTH[0])) for n in BOTH]
    assert "".join(agent.name[0] for agent in addressed(cast, line)) == expected


def test_all_answer_at_first_and_then_whoever_was_last_addressed(model):
    result = chat("Evening.", "Corvin, any ships?", "How many?", "/next", args=["maren", "corvin"])
    assert speakers(result) == ["Maren", "Corvin", "Corvin", "Corvin", "Maren"]
    assert (
        last(model)
        .body["messages"][-1]["content"]
        .endswith("User: How many?\n\nCorvin Rusk: So it is.")
    )


def test_a_character_answers_to_their_title_and_their_trade(wiki, model):
    sets = "{text: He is the harbourmaster., sets: {title: Captain, occupation: harbourmaster}}"
    wiki.replace("characters/corvin-rusk.yaml", "He is the harbourmaster.", sets)
    lines = ["Captain, any ships?", "Maren?", "Well, harbourmaster?", "/whisper Captain Rusk Psst."]
    assert speakers(chat(*lines, args=BOTH)) == ["Corvin", "Maren", "Corvin", "Corvin"]
    assert texts("Corvin Rusk")[-2] == "Psst."


def test_a_part_of_a_name_is_another_agent_and_the_whole_is_offered(model):
    chat("Evening.", args=["Corvin"])
    assert '--agent "Corvin Rusk"' in cli("memory", "send", "--agent", "Corvin", code=1).err
    assert "Warning" not in cli("memory", "list", "--agent", "Corv").err


def test_a_whisper_does_not_change_whose_turn_it_is(model):
    result = chat("/next Corvin", "/whisper Maren Is he lying?", "Go on.", args=BOTH)
    assert speakers(result) == ["Corvin", "Maren", "Corvin"]
    assert "Maren Vale (whispering): " in result.out


def test_one_who_is_called_in_a_reply_answers_once(model):
    model.queue = [streamed("Maren V", "ale: Tell them, Corvin."), streamed("No. Maren, you.")]
    assert chat("Maren, who?", args=BOTH).out == (
        "Maren Vale: Tell them, Corvin.\nCorvin Rusk: No. Maren, you.\n"
    )


def test_nothing_known_to_one_reaches_the_other(model):
    answer = model.answer
    model.answer = lambda call: (
        {"entries": list(range(1, 9))} if "<catalogue>" in call.prompt else answer(call)
    )
    chat(
        *("/pin Fear the blivet.", "/scene phase=frobnitz", "I am a quux.", "I like grue."),
        args=["Maren Vale", "--persona", "Ash: the lost wibble"],
    )
    flags = [*BOTH, "--director", "--recursive"]
    chat(
        "/pin @Maren Mind the thud.", "/whisper Maren I stole the fnord.", "/next Maren", args=flags
    )
    hers = "".join(call.prompt for call in model.calls)
    secrets = ["Wumpet", "Plimth", "glorps", "blivet", "frobnitz", "quux", "grue", "wibble"]
    secrets += ["thud", "fnord"]
    assert [word for word in secrets if word not in hers] == []
    assert "snerk" not in hers

    model.calls.clear()
    lines = ["Corvin, what has Maren Vale sunk, and in what cove?", "Corvin, go on.", "/why Corvin"]
    result = chat(*lines, args=flags)
    his = [call.prompt for call in model.calls if speaker(call) or "<catalogue>" in call.prompt]
    assert any("<catalogue>" in prompt for prompt in his)
    seen = "".join([*his, result.err, cli("memory", "list", "--agent", "Corvin Rusk").out])
    assert "snerk" in seen
    assert "Noted:" in seen
    assert [word for word in (*secrets, "zabbit", "Qorvax") if word in seen] == []


def test_each_memory_is_distilled_from_its_own_turns(model):
    chat("/whisper Maren I stole the fnord.", "Evening.", "Cold night.", args=BOTH)
    siftings = [call.prompt for call in model.of("turns")]
    assert ["fnord" in prompt for prompt in siftings] == [True, False]


def test_what_is_said_aloud_is_heard_but_opens_no_lore(model):
    model.queue = [streamed("I sank it off Plimth.")]
    chat("Maren, confess.", "Corvin, well?", args=BOTH)
    assert "Maren Vale: I sank it off Plimth." in last(model).prompt
    assert "glorps" not in last(model).prompt


def test_a_secret_name_is_not_given_away_by_a_label(wiki, model):
    wiki.write(
        "characters/yendor.yaml",
        "entity: Yendor\nsecret: true\nfacts: [{text: He is a spy., known_to: [Yendor]}]\n",
    )
    result = chat("Evening.", args=["Yendor", "Maren Vale", "--persona", "Qorvax"])
    assert "sees a stranger" in result.err
    assert speaker(last(model)) == "Maren"
    assert "Stranger 2: So it is." in last(model).prompt
    seen = last(model).prompt + cli("memory", "list", "--agent", "Maren Vale").out
    assert [word for word in ("Yendor", "Qorvax", "spy", "lich") if word in seen] == []


def test_only_those_present_hear_and_the_whole_scene_is_one_source(wiki, model):
    chat(
        *("/scene place=the pier phase=plotting", "One.", "/join corvin", "Corvin, two."),
        *("/leave Maren", "Three."),
        args=["Maren Vale", "--persona", "Ash"],
    )
    assert texts("Maren Vale") == ["One.", "So it is.", "Corvin, two.", "So it is."]
    assert texts("Corvin Rusk") == ["Corvin, two.", "So it is.", "Three.", "So it is."]
    assert "the pier" in last(model).prompt
    assert "plotting" not in last(model).prompt
    [source] = {cli("memory", "send", "--agent", name).out.strip() for name in BOTH}
    [log] = (wiki.root / "sources" / source).glob("*.jsonl")
    rows = [json.loads(line) for line in log.read_text().splitlines()]
    assert [(row["name"], row["is_user"]) for row in rows] == [
        *[("Ash", True), ("Maren Vale", False)],
        *[("Ash", True), ("Corvin Rusk", False)] * 2,
    ]


@pytest.mark.parametrize(
    "line",
    [
        "/join Maren",
        "/join Gullwick",
        "/join Qorvax",
        "/join",
        "/leave Maren",
        "/leave Corvin",
        "/whisper Maren",
        "/persona Maren",
        "/persona narrator",
        "/persona : tall",
        "/undo",
        "/retry",
        "/new please",
    ],
)
def test_a_command_that_cannot_be_obeyed_is_refused(model, line):
    assert chat(line, "Hello", args=["Maren Vale", "--as", "players"], code=1).out == "So it is.\n"


def test_a_persona_is_seen_through_the_listeners_view_and_lasts(model):
    chat("Hello.", args=["Maren Vale", "--persona", "Corvin"])
    chat("Again.", args=["Maren Vale"])
    prompt = last(model).prompt
    assert "<user>\nCorvin Rusk\n</user>" in prompt
    assert "harbourmaster" in prompt
    assert "snerk" not in prompt
    chat("/persona Cor: a tired courier", "Hm.", args=["Maren Vale"])
    assert "<user>\nCor: a tired courier\n</user>" in last(model).prompt
    chat("Bye.", args=["Maren Vale", "--persona", "none"])
    assert "</user>" not in last(model).prompt
    said = [turn["speaker"] for turn in turns("--agent", "Maren Vale")[::2]]
    assert said == ["Corvin Rusk", "Corvin Rusk", "Cor", "User"]


def test_another_wiki_is_read_through_each_speakers_view(wiki, model, tmp_path):
    other = tmp_path / "other"
    (other / "characters").mkdir(parents=True)
    (other / "characters/maren-vale.yaml").write_text("entity: Maren Vale\nfacts: [She rows.]\n")
    (other / "characters/oda.yaml").write_text(
        "entity: Oda\nfacts:\n  - Oda brews ale.\n  - {text: Oda is a xyzzy., secret: true}\n"
        "  - {text: Oda owns a plugh., known_to: [Maren Vale]}\n"
    )
    cli("wiki", "add", other, "--name", "other")
    chat("Who is Oda?", args=[*BOTH, "--also", "other"])
    hers, his = (call.prompt for call in model.calls)
    assert [word in hers for word in ("ale.", "rows", "plugh", "xyzzy")] == [1, 1, 1, 0]
    assert [word in his for word in ("brews", "plugh", "xyzzy")] == [1, 0, 0]
    assert "No wiki is called" in chat(args=["--also", "nowhere"], code=1).err


def test_by_hand_a_line_is_given_again_for_each_reply(tmp_path):
    folder = tmp_path / "prompts"
    for _ in BOTH:
        chat("Evening.", args=[*BOTH, "--by-hand", folder], code=None)
        for prompt in folder.glob("*.prompt.md"):
            Path(str(prompt).replace("prompt.md", "reply.txt")).write_text("Aye.")
    chat("Evening.", args=[*BOTH, "--by-hand", folder])
    kept = turns("--agent", "Maren Vale")
    assert [turn["speaker"] for turn in kept] == ["User", *BOTH]
    assert len({turn["conversation"] for turn in kept}) == 1


def test_at_a_terminal_the_prompt_is_the_personas_name(model):
    terminal = Terminal("chat", *BOTH, "--persona", "Ash").sees("lists the commands.\n\nAsh:")
    terminal.press("Evening.\r", "Corvin Rusk: So it is.\n\nAsh:")
    assert terminal.press("\x04").ends() == 0


def test_the_narrator_is_the_game_master_whoever_sends_the_scene(wiki, model):
    chat("Evening, all of you.", args=["Maren", "narrator"])
    source = cli("memory", "send", "--agent", "Maren Vale").out.strip()
    with wiki.open() as opened:
        roles = {s.label: s.role for s in opened.sources.info(source).context.speakers}
    assert roles == {"Maren Vale": None, "Narrator": "GM"}
