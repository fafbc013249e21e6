"""Replies as people paste them."""

import json
import re

import pytest

from auto_lorebook.providers.by_hand.pasted import read_pasted

REPLY = {
    "claims": [
        {
            "first_turn": 7,
            "quote": 'She says, "Find my boy," and {weeps}. [Laughter]',
            "sets": [{"name": "occupation", "value": "ferrywoman"}],
        },
        {"first_turn": 9, "quote": "Wren’s “lucky” lamp is lit", "about": ["Wren", "Oda Brack"]},
        {"first_turn": 12, "quote": "By dawn you reach Gull Rock", "secret": False, "sets": []},
    ],
    "names": [{"name": "Oda Brack"}, {"name": "Gull Rock"}],
}
FLAT, TALL = (json.dumps(REPLY, ensure_ascii=False, indent=indent) for indent in (None, 2))


def read(text):
    return read_pasted(text, ["claims", "names"])


def cuts(text, first):
    """Where a model may stop: after any mark or piece of a word."""
    return [piece.end() for piece in re.finditer(r"\w{1,4}|\S", text[:-1]) if piece.end() >= first]


def curled(text):
    return re.sub(r'(^|[\s\[{])"', r"\1“", text).replace('"', "”")


@pytest.mark.parametrize("text", [FLAT, TALL], ids=["flat", "tall"])
@pytest.mark.parametrize(
    "dress",
    [
        lambda t: (
            f'Sure! Here is the {{JSON}} with "claims":\n```json\n{t}\n```\nAny more [edits]?'
        ),
        lambda t: f'<think>{{"claims": ["a draft"]}}</think>{t}',
        lambda t: f"json\nCopy code\n{t}".replace("\n", "\r\n"),
        lambda t: t.replace("  ", "\xa0\xa0").replace(": ", ":\xa0"),
        lambda t: t.replace('\\"', '"'),
        lambda t: t.replace("_", "\\_").replace("[", "\\[").replace("]", "\\]"),
        lambda t: re.sub(r'"Gull Rock"(\s*)}', r'"Gull Rock",\1},', t),
        lambda t: "\n".join(f"> {line}" for line in t.split("\n")),
        lambda t: f"{t}\n\nAgain, in case that was cut off:\n{t}",
    ],
)
def test_wrapping_and_restyling_change_nothing(text, dress):
    found = read(dress(text))
    assert (found.data, found.is_whole) == (REPLY, True)


@pytest.mark.parametrize("text", [FLAT, TALL, FLAT.replace('\\"', '"')])
def test_curly_quotes_frame_values_and_stay_inside_them(text):
    found = read(curled(text))
    assert found.is_whole
    assert found.data["claims"][0]["quote"].replace("“", "”") == (
        "She says, ”Find my boy,” and {weeps}. [Laughter]"
    )
    assert (found.data["claims"][1:], found.data["names"]) == (REPLY["claims"][1:], REPLY["names"])


@pytest.mark.parametrize("text", [FLAT, TALL], ids=["flat", "tall"])
def test_a_reply_cut_anywhere_keeps_exactly_its_whole_items(text):
    items = [*REPLY["claims"], *REPLY["names"]]
    starts = [m.start() for m in re.finditer(r'\{\s*("first_turn"|"name": "[OG])', text)]
    ends = [json.JSONDecoder().raw_decode(text, start)[1] for start in starts]
    for cut in cuts(text, starts[0]):
        found = read(f"```json\n{text[:cut]}")
        kept = [item for value in found.data.values() for item in value]
        assert (kept, found.is_whole) == (items[: sum(end <= cut for end in ends)], False), cut


@pytest.mark.parametrize("text", [FLAT, TALL], ids=["flat", "tall"])
@pytest.mark.parametrize(
    "between", ["\n", "\n```\n\ncontinue\n\nOf course, here is more:\n```json\n"]
)
@pytest.mark.parametrize("second", ["goes on", "repeats", "restarts the item", "restarts it all"])
def test_two_parts_cut_anywhere_are_one_reply(text, between, second):
    starts = [m.start() for m in re.finditer(r'\{\s*("first_turn"|"name": "[OG])', text)]
    for cut in cuts(text, starts[0] + 30):
        item = max(start for start in starts if start <= cut)
        start = {"goes on": cut, "repeats": cut - 25, "restarts the item": item}.get(second, 0)
        found = read(text[:cut] + between + text[start:])
        assert (found.data, found.is_whole) == (REPLY, True), (cut, text[:cut][-30:])


def test_a_second_part_may_be_an_object_of_its_own():
    rest = {"claims": REPLY["claims"][1:], "names": REPLY["names"]}
    assert read(f"{FLAT[:200]}\nThe rest:\n{json.dumps(rest)}").data == REPLY


@pytest.mark.parametrize("text", ["", "I cannot help with that.", '{"sentences": []}', "{" * 9999])
def test_anything_else_is_no_reply(text):
    assert read(text) is None


def test_an_item_that_the_second_part_skips_is_not_lost_in_silence():
    found = read(FLAT[: FLAT.index("lucky")] + "\n" + FLAT[FLAT.index('{"first_turn": 12') :])
    assert (found.data, found.is_whole) == ({"claims": REPLY["claims"][:1]}, False)
