import copy
import difflib

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from auto_lorebook.files.yaml_edit import _Splicer, rewrite
from auto_lorebook.files.yaml_fold import Folded
from auto_lorebook.files.yaml_read import load, load_carefully
from auto_lorebook.files.yaml_write import dump, dump_carefully
from auto_lorebook.lore.errors import FileError

TRICKY = ["No", "1:04:32", "2026-03-12", "0x1F", "1e3", "null", "- a", "a: b", "#x", "é😀", "=", ""]
strings = st.sampled_from(TRICKY) | st.text(st.characters(codec="utf-8"), max_size=12)
keys = st.sampled_from(["id", "text", "facts", "a", "b", "odd key"])
values = st.recursive(
    strings | st.integers(-9, 9) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
documents = st.dictionaries(keys, values, min_size=1, max_size=4)


@given(documents)
def test_what_is_written_reads_the_same_in_every_parser(data):
    text = dump(data)
    assert load(text, "f") == load_carefully(text, "f") == yaml.safe_load(text) == data


@settings(max_examples=300)
@given(documents, documents, st.sampled_from([0, 2, 4]), st.sampled_from(["\n", "\r\n"]))
def test_any_document_can_be_rewritten_into_any_other(old, new, indent, newline):
    text = f"# kept\n{dump(old, indent)}".replace("\n", newline)
    edited = rewrite(text, new, "f")
    assert load(edited, "f") == new
    assert edited.startswith(f"# kept{newline}")


prose = st.text("aY1_ .,:#'\"-[]{}é\n\\", max_size=8) | strings
facts = st.dictionaries(keys, prose | st.lists(prose, max_size=2) | values, max_size=3)


@settings(max_examples=300)
@given(st.lists(facts | prose, max_size=3), facts, st.sampled_from([0, 2, 4]), st.booleans())
def test_the_quick_writer_agrees_with_ruamel_to_the_byte(listed, head, indent, blocks):
    data = head | {"facts": listed}
    assert dump(data, indent, blocks=blocks) == dump_carefully(data, indent, blocks)


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.integers(0, 56), st.sampled_from("+-~")), min_size=1, max_size=3),
    st.sampled_from(["", "  "]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_long_list_is_edited_just_as_if_all_of_it_were_parsed(edits, indent, newline):
    rows = [r for n in range(60) for r in (f"# over {n}", f"- id: f{n}", f"  text: t{n}  # by {n}")]
    text = newline.join(["facts:  # all", *(indent + row for row in rows), "last: 007", ""])
    old, new = load(text, "f"), load(text, "f")
    for at, how in edits:
        new["facts"][at : at + (how != "+")] = {
            "+": [{"id": f"new{at}"}],
            "-": [],
            "~": [new["facts"][at] | {"text": "other"}],
        }[how]
    folded = Folded(text, old, new)
    assert len(folded.text) < len(text) / 2
    edited = folded.unfold(_Splicer(folded.text).turn(folded.old, folded.new))
    assert edited == rewrite(text, new, "f") == _Splicer(text).turn(old, new)


def test_a_long_text_that_is_read_twice_gives_two_separate_copies():
    text = "facts:\n" + "- {text: 'It [really] is &c.'}\n" * 1000
    load(text, "f")["facts"][0]["text"] = "changed"
    assert load(text, "f")["facts"] == [{"text": "It [really] is &c."}] * 1000


STYLES = {
    "indentless": "entity: É\nfacts:\n- id: a\n  text: one\n    two\nodd:   1   # why\n",
    "wide": "facts:\n    -   id: a   # first\n        text: 'one'\n        # more\n\n# end\n",
    "block scalar": "facts:\n  - text: |\n      one\n\n\nlater: yes\n",
    "empty": "entity: 😀 X\nfacts:   # none yet\ntags: [a,   b]\n",
    "missing": "---\nentity: X\n# last word\n",
    "strings": "facts:\n  - just text\n  - {text: in braces}\n...\n",
    "windows": "entity: X\r\nfacts:\r\n  - text: one\r\n",
    "anchors": "base: &b {status: hearsay}\nfacts:\n  - <<: *b\n    text: one\n",
}


@pytest.mark.parametrize("text", STYLES.values(), ids=STYLES)
def test_appending_only_adds_lines(text):
    data = load(text, "f")
    data["facts"] = [*(data.get("facts") or []), {"id": "new", "about": ["x/y"]}]
    edited = rewrite(text, data, "f")
    diff = list(difflib.ndiff(text.splitlines(True), edited.splitlines(True)))
    assert [line for line in diff if line.startswith("- ")] == []
    assert load(edited, "f") == data
    assert ("\r\n" in text) == (edited.count("\r\n") == edited.count("\n"))


def test_changing_a_value_keeps_its_comment_and_its_neighbours():
    text = "a:   old   # why\nlist: [x,  y]\n"
    assert rewrite(text, {"a": "new", "list": ["x", "y", "z"]}, "f") == (
        "a:   new   # why\nlist: [x,  y, z]\n"
    )


def test_one_key_can_be_added_within_braces():
    assert rewrite("a: [{b: c}]\n", {"a": [{"b": "c", "d": "e"}]}, "f") == "a: [{b: c, d: e}]\n"


def test_an_edit_that_would_change_an_alias_too_is_refused():
    text = "a: &x [1]\nb: *x\n"
    data = copy.deepcopy(load(text, "f"))
    data["a"].append(2)
    with pytest.raises(FileError, match="anchors"):
        rewrite(text, data, "f")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a: 1\nb: She said: no\n", 2, "put quotes"),
        ("a: 1\nb: 2\na: 3\n", 3, "duplicate key"),
        ("a:\n\t- b\n", 2, "tabs"),
        ('a: 1\nb: "open\nc: 3\n', 2, "Close the quote"),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> other\n", 2, "git conflict"),
        ("- a list\n", 1, "key: value"),
        (BOMB, 15, "expand to more than"),
        ("a: &a [*a]\n", 1, "refers to itself"),
        ("a: " + "[" * 100_000, 1, "nested"),
        ("a: " + '["]", ' * 100_000, 1, "nested"),
        ("- " * 100_000 + "a", 1, "nested"),
        ("".join(f"{' ' * n}a:\n" for n in range(500)), 51, "nested"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_fault_is_named_with_its_line(text, line, cause):
    with pytest.raises(FileError, match=cause) as raised:
        load(text, "f.yaml")
    assert str(raised.value).startswith(f"f.yaml:{line}: ")
