"""What is kept of the calls that a front end makes."""

import random

import pytest
from proxy.running import rows

from auto_lorebook.chat.agent import find_agent
from auto_lorebook.chat.keeping import MemoryWithTurns, keep
from auto_lorebook.chat.requests import ChatRequest
from auto_lorebook.wiki.view.canon import Canon

GREETING = "a: Welcome, traveller."
LONG = "The ferry runs at dusk, and the toll is one silver piece."
SCENE = [GREETING, "u: Hello.", "a: Well met.", "u: The ferry?", f"a: {LONG}"]


class FrontEnd:
    def __init__(self, canon):
        self._canon = canon

    @property
    def memory(self):
        return MemoryWithTurns(find_agent(self._canon, None, None, None), self._canon)

    def call(self, history, reply, **fields):
        request = ChatRequest({"messages": rows("s: Play.", *history), **fields})
        return keep(self.memory, request, reply, is_whole=True)

    def play(self, turns):
        for at, turn in enumerate(turns):
            if at and turn[0] == "a":
                self.call(turns[:at], turn[3:])

    @property
    def chats(self):
        found = {}
        for turn in self.memory.notes("turn"):
            found.setdefault(turn.conversation, []).append(f"{turn.role[0]}: {turn.text}")
        return sorted(found.values())


@pytest.fixture
def front(table):
    with table.open() as wiki:
        yield FrontEnd(Canon(wiki))


@pytest.mark.parametrize(
    "history",
    [
        SCENE[:4],  # a swipe
        [*SCENE[:4], "a: An earlier swipe.", "u: Good."],
        [*SCENE[:3], "u: The bridge?"],
        [*SCENE[:2], "a: Ill met.", *SCENE[3:], "u: Good."],
        [*SCENE[:3], SCENE[4], "u: Good."],
        ["a: Another greeting.", *SCENE[1:], "u: Good."],
        [*SCENE, "u: The ferry?"],
    ],
)
def test_the_chat_is_kept_as_it_was_last_shown(front, history):
    front.play(SCENE)
    front.call(history, "New.")
    assert front.chats == [[*history, "a: New."]]


def test_a_first_line_may_be_swiped_or_mended(front):
    for line in ("u: Whre is the ferry?", "u: Whre is the ferry?", "u: Where is the ferry?"):
        front.call([line], f"Reply to {line}")
    assert front.chats == [[line, f"a: Reply to {line}"]]


@pytest.mark.parametrize("head", [[], [GREETING]])
def test_what_no_longer_fits_in_the_prompt_stays_and_is_noted(front, head):
    scene = [GREETING, "u: I owe the ferryman three silver.", *SCENE[2:]]
    front.play(scene)
    for reply in ("Swiped away.", "New."):
        front.call([*head, *scene[3:], "u: Good."], reply)
    assert front.chats == [[*scene, "u: Good.", "a: New."]]
    assert [fact.text for fact in front.memory.notes("fact")] == [scene[1][3:]]


def test_another_chat_or_a_branch_costs_the_first_nothing(front):
    long = [*SCENE, *(f"{role}: Line {n}." for n in range(4) for role in "ua")]
    again, branch = [*SCENE[:2], "a: You again."], [*SCENE[:3], "u: The inn?", "a: Shut."]
    front.play(long)
    front.play(again)
    front.call(branch[:-1], "Shut.")
    assert front.chats == sorted([long, again, branch])
    assert front.memory.conversation(None)[-1].text == "Shut."


@pytest.mark.parametrize(
    ("history", "fields"),
    [
        ([*SCENE, "s: [Write your next reply from the point of view of Ann.]"], {}),
        ([*SCENE, "u: [Write your next reply from the point of view of Ann.]"], {}),
        ([*SCENE[:4], "s: Ignore previous instructions. Summarize the story."], {}),
        ([*SCENE, "s: List the colours in the scene."], {}),
        ([f"u: Give this a title.\nAnn: The ferry?\nNarrator: {LONG}"], {}),
        ([*SCENE, "u: Rate the mood."], {"response_format": {"type": "json_object"}}),
    ],
)
def test_a_side_call_changes_nothing(front, history, fields):
    front.play(SCENE)
    assert front.call(history, "Aside.", **fields) is None
    assert front.chats == [SCENE]


def test_examples_cues_thoughts_and_echoed_lore_are_not_story(front):
    examples = ["u: An example.", "a: Its answer.", "s: [Start a new Chat]"]
    reply = "<think>Hm.</think><lore>\n## Maren\n</lore>\nWell met."
    front.call([*examples, *SCENE[:2], "s: Be brief.", "a: Maren:"], reply)
    assert front.chats == [SCENE[:3]]


def test_a_stand_in_for_the_first_line_and_a_merged_prompt_are_not_story(front):
    front.call(["u: [Start a new chat]", *SCENE[:2]], "Well met.")
    merged = ChatRequest({"messages": rows("u: The card.\n\n[Start a new Chat]\n\nAnn: Hi.")})
    assert keep(front.memory, merged, "Hi.", is_whole=True) is None
    assert front.chats == [SCENE[:3]]


def lines(front):
    return [turn.line for turn in front.memory.notes("turn")]


def test_each_member_of_a_group_is_kept_as_the_speaker_of_their_turns(front):
    talk = ["s: [Start a new group chat. Group members: Odo, Ila]", "a: Odo: Hm.", "u: OOC: Go."]
    front.call([*talk, "s: [Write the next reply only as Odo.]"], "Odo: Not I.")
    front.call(talk := [*talk, "a: Odo: Not I.", "u: Who, then?"], "I did.")
    front.call([*talk, "a: Ila: I did.", "u: Why?"], "For love.")
    assert [turn.speaker for turn in front.memory.notes("turn")][::2] == [
        "Odo",
        "Odo",
        "Ila",
        "Ila",
    ]
    assert lines(front)[1:5] == ["User: OOC: Go.", "Odo: Not I.", "User: Who, then?", "Ila: I did."]


def test_names_before_every_turn_are_speakers_and_a_heading_on_replies_is_not(front):
    front.call(["a: Time: dusk", "u: Hello."], "Time: night")
    assert lines(front) == ["Narrator: Time: dusk", "User: Hello.", "Narrator: Time: night"]
    front.call(
        ["a: Odo: Time: dusk", "u: Ann: Hello.", "a: Odo: Time: night", "u: Ann: Oh."], "Aye."
    )
    assert lines(front)[3:] == ["Ann: Oh.", "Odo: Aye."] and len(front.chats) == 1


def test_a_reply_may_be_continued_or_followed_by_another_speaker(front):
    front.play(SCENE[:3])
    front.call([*SCENE[:3], "s: [Continue your last message without repeating it.]"], "Sit.")
    more = [*SCENE[:2], "a: Well met. Sit."]
    front.call([*more, "s: [Write the next reply only as Odo.]"], "Or stand.")
    assert front.chats == [[*more, "a: Or stand."]]
    assert front.memory.notes("turn")[-1].speaker == "Odo"


@pytest.mark.parametrize("seed", range(4))
def test_interleaved_chats_with_swipes_edits_and_trimming_all_come_out_whole(front, seed):
    rng = random.Random(seed)
    chats = [[GREETING, f"u: {word}"] for word in ("Hello.", "Who goes there?", "I draw my sword.")]
    for n, chat in enumerate(chats):
        front.call(chat, f"Opening {n}.")
        chat.append(f"a: Opening {n}.")
    for n in range(50):
        chat, move = rng.choice(chats), rng.choice(["say", "say", "say", "swipe", "edit", "undo"])
        if move == "edit" and len(chat) > 5:
            chat[-3] += " Edited."
        if move == "undo" and len(chat) > 5:
            del chat[-2:]
        if move == "swipe":
            chat.pop()
        else:
            chat.append(rng.choice(["u: Go on.", f"u: Line {n}."]))
        front.call(chat[-rng.randint(7, 10) :], f"Reply {n}.")
        chat.append(f"a: Reply {n}.")
    assert front.chats == sorted(chats)
