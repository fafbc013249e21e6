"""What a person types is read as they typed it, or `check` says that it is not."""

import pytest
from support import cli

SPY = "characters/spy.yaml"
SPELLINGS = "007 1.10 1e3 0x1F 0o17 +1 -0 1_000 .5 5. .inf .NaN 12 0.5 no On 1:30".split()


def test_a_name_that_looks_like_a_number_keeps_its_spelling_through_every_edit(table):
    facts = "".join(f"  - text: {word}\n    id: f-{n}\n" for n, word in enumerate(SPELLINGS))
    typed = f"entity: 007\naliases: [{', '.join(SPELLINGS[1:])}]\nbinding: 010\nfacts:\n{facts}"
    table.write(SPY, typed)
    shown = cli("entities", "show", "007", "--json").json
    assert ([shown["entity"], *shown["aliases"]], shown["binding"]) == (SPELLINGS, 10)
    cli("facts", "add", "007", "He spies.")
    assert table.text(SPY).startswith(typed)
    cli("entities", "new", "Bond")
    cli("entities", "merge", "007", "Bond", "--yes")
    assert table.said("Bond") == [*SPELLINGS, "He spies."]
    assert "    text: 1.10\n" in table.text("characters/bond.yaml")


def test_the_merge_driver_tells_two_spellings_of_one_number_apart(table):
    base = "entity: A\nsummary: 1.1\n"
    for name, text in {
        "b": base,
        "o": f"{base}tags: x\n",
        "t": base.replace("1.1", "1.10"),
    }.items():
        table.write(name, text)
    cli("git", "merge-file", *(table.root / name for name in "bot"), SPY)
    assert table.text("o") == "entity: A\nsummary: 1.10\ntags: x\n"


MISREAD = {
    "facts: [{text: He is old, tired and lame.}]": "tired and lame",
    "facts: [{text: He is old, tired}]": "tired",
    "facts: [{text: He left, and he said: never}]": "and he said",
    "facts: [He is old, tired and lame.]": "tired and lame",
    "facts: [Odo, Wren and Bo sail.]": "Wren and Bo",
    "facts:\n  - She is the #1 archer.": "#1 archer",
    "facts:\n  - text: He lives in room # 4": "# 4",
    "facts:\n  - She pressed the # key twice.": "# key twice",
    "summary: #1 archer": "#1 archer",
    "tags: #coast": "#coast",
    "facts:\n  - text: !Kung hunters live here.": "!Kung",
    "summary: &Co is a shop": "&Co",
    "aliases: Null": "Null",
    "aliases: [~]": "empty",
    "aliases: [True]": "quotes",
}
MEANT = """\
entity: Spy # the tall one
aliases: [Wren, the Bold]   #old
summary: null
odd: &odd {mood: grim}
again: *odd
facts:
  - {text: "He is old, tired and lame.", mood: grim}
  - text: He sings  # or so they say.
    status: hearsay #Anna
  - He is the "#1" archer. # 2 at best
  - text: |
      Pier #4, and {more, or less}
"""


def test_check_reports_what_is_not_read_as_typed_and_nothing_else(table):
    table.write(SPY, MEANT)
    table.write("items/two.yaml", "entity: Two\nfacts: [It rings., it is old.]\n")
    for number, text in enumerate(MISREAD):
        table.write(f"items/n{number}.yaml", f"entity: Thing {number}\n{text}\n")
    found = {f["file"]: f for f in cli("check", "--no-pages", "--json", code=1).json}
    assert len(found) == len(MISREAD)
    for number, (text, cause) in enumerate(MISREAD.items()):
        fault = found[f"items/n{number}.yaml"]
        assert (cause in fault["problem"], fault["line"]) == (True, 2 + text.count("\n")), fault


@pytest.mark.parametrize("word", ["null", "~"])
def test_a_name_that_reads_as_nothing_is_reported(table, word):
    table.write(SPY, f"entity: {word}\n")
    assert "in quotes" in cli("check", code=1).out


def test_a_sources_title_is_checked_too(table):
    table.ingest()
    table.replace("sources/one/info.yaml", "title: one", "title: Game #4")
    assert "info.yaml" in cli("check", code=1).out
