"""Review by the page, through a real pseudo-terminal of 80 by 24."""

import re

from proposed import propose, propose_story
from support import Terminal

SMALL = (24, 80)
QUOTE = (
    "So as you come round the end of the long pier in the rain, you can all see it plainly for "
    "yourselves, and the old ferryman tells you the whole of it again while he ties up the boat."
)
FOOT = "? help"


def fact(table, number, entity, **fields):
    text = (
        f"{entity} is known along the whole coast for deed {number:03}, which was done in a storm."
    )
    propose(table, f"f-{number}", entity, text, raw_transcript_span=QUOTE, **fields)


def test_a_hundred_proposals_take_at_most_sixty_keys(table):
    """As a model's are: 45 new entities, most with one fact; 5 flags; 10 to be rejected."""
    sizes = [8, 7, 6, 5, 5, 4, 4, 3, 3, 3, *[2] * 16, *[1] * 19]
    owners = [f"Keeper {n}" for n, size in enumerate(sizes) for _ in range(size)]
    for number, owner in enumerate(owners):
        more = {"sets": {"occupation": "pilot"}} if number % 3 == 0 else {}
        more |= {"flags": ["The quote does not seem to say this."]} if number % 20 == 7 else {}
        fact(table, number, owner, summary="A keeper of one of the lights on the coast.", **more)
    scene = {"summary": "They cross at dusk, and talk of what they will do on the far side. " * 2}
    scenes = [scene | {"name": f"Scene {n}", "locator": f"line {n}"} for n in range(1, 11)]
    propose_story(table, "They cross the water, and it rains all night. " * 15, scenes=scenes)
    assert len(table.proposals()) == 100
    bad = {f"{number:03}" for number in range(4, 99, 10)}

    terminal, keys, seen = Terminal("review", size=SMALL).sees(FOOT).settles(), 0, set()
    while "last one" not in terminal.text:
        for label, mark, deed in re.findall(r"(\w) ([✓?]) Keeper.*deed (\d+)", terminal.text):
            seen.add(deed)
            if deed in bad or mark == "?":
                terminal.press(label, f"{label} {'✗' if deed in bad else '✓'}")
                keys += 1
        terminal.turn("\r")
        keys += 1
    assert terminal.press("q", "Approved 90 proposals and rejected 10").ends() == 0
    assert len(seen) == 99 and keys + 1 <= 60, keys


def test_a_key_reaches_only_what_was_on_the_screen(table):
    for number in range(30):
        fact(table, number, "Wren", flags=["Doubted."] if number == 5 else [])
    terminal = Terminal("review", size=SMALL).sees("New names").press("\r\r\r", "more to come")
    shown = re.findall(r"deed (\d+)", terminal.settles().text)
    terminal.press("2", "2 ✗").turn("\r\r\r")
    assert re.findall(r"deed (\d+)", str(table.said("Wren"))) == [shown[0], *shown[2:]]

    terminal.press("\r", "a approve").sees("Doubted.").press("\ru", "Undone").sees("? Wren")
    terminal.press("u", "2 ✗")
    assert terminal.press("q").ends() == 0
    assert table.names() == [] and len(table.proposals()) == 30


def test_names_are_mended_on_the_list_and_a_row_opens_as_its_card(table):
    propose(table, "f-1", "Ren", "Ren hides.", about=[{"name": "Gaol", "create_as": "items"}])
    propose(table, "f-2", "Birdie", "She sings.", secret=True, status="hearsay")
    propose(table, "f-3", "Disguise", "Disguise", kind="name", flags=["It may be a spell."])
    propose(table, "f-4", "Oda", "Oda", kind="name")
    terminal = Terminal("review", size=SMALL).sees("3 ✗ Disguise").sees("It may be a spell.")
    terminal.press("f\x15Wren\r", "1 ✓ Wren").press("\x1b[BnWren\r", "2 facts, also Birdie")
    terminal.settles().press("\x1b[6~c", "category of Gaol").press("2", "location").settles()
    terminal.press("\r", "SECRET She sings. (hearsay)").sees("also on Gaol")
    terminal.press("o", "a approve").press("-", "Unlinked Gaol").press("\x1b", "Enter approve")
    terminal.press("al", "2 …").press("\r", "last one")
    assert terminal.press("q", "1 proposal left").ends() == 0
    assert table.names() == ["Oda", "Wren"] and table.said("Wren") == ["Wren hides."]


def test_enter_says_whether_it_will_read_on_or_approve_the_story(table):
    propose_story(table, "They cross the water, and it rains all night. " * 35)
    terminal = Terminal("review", size=SMALL).sees("↓ more").sees("Enter read on")
    assert "↓ more" not in terminal.press("\r", "Enter approve").settles().text
    assert len(table.proposals()) == 1
    assert terminal.press("\r", "last one").press("q").ends() == 0
    assert table.proposals() == []
