"""What a view has of a person's notes."""

import pytest

from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.readers.notes.links import entity_reference, find_links, retarget
from auto_lorebook.wiki.view.canon import Canon

MAREN = """\
entity: Maren Vale
aliases: [{name: Tide Witch, secret: true}]
facts:
- text: Maren Vale keeps the lighthouse.
- {text: Maren Vale poisoned the harbourmaster with nightshade., secret: true}
"""

# Each stands between two open paragraphs, and must leave no trace.
HIDDEN = [
    "%%ZZZ%%",
    "%%\nZZZ\n\n## ZZZ\n\n```\nZZZ\n%%",
    "<!-- ZZZ\n\nZZZ -->",
    "<!-- secret -->\nZZZ %% ZZZ\n\n<!-- secret -->\nZZZ\n<!-- /secret -->\nZZZ\n<!-- /secret -->",
    "<!--Secert-->\nZZZ\n\nZZZ\n<!-- /secret -->",
    "<!– secret –>\nZZZ\n<!-- end secret -->",
    "ZZZ <!-- secret -->\n\nZZZ\n<!-- /secret -->",
    "> [!secret] ZZZ\n> ZZZ\n>\n> - ZZZ\nZZZ",
    "> [!gm-only]-\n> ZZZ\n%% ZZZ %%\n> ZZZ",
    "> [!secert]\n> ZZZ",
    "> [secret]\n> ZZZ\n>\n> ZZZ",
    ">[! secret] ZZZ\n>\n> ZZZ",
    "> [!note] DM only\n> ZZZ",
    "> [!note] ZZZ\n> > [!spoiler]\n> > ZZZ",
    "[!secret] ZZZ",
    "```ad-secret\nZZZ\n```",
    "ZZZ is ||ZZZ||.",
    "||ZZZ\n\nZZZ\n\nZZZ||",
    "**Secret:** ZZZ",
    "ZZZ\nGM note: ZZZ",
    "Secrets:\n\n- ZZZ\n- ZZZ",
    "- Secrets\n  - ZZZ\n\n    ZZZ",
    "ZZZ #secret",
    "| ZZZ | Secret |\n|-|-|\n| ZZZ | ZZZ |",
    '<div class="gm-only">\n\nZZZ <div>ZZZ</div>\n\nZZZ\n\n</div>',
    "<details><summary>Spoilers</summary>\n\nZZZ\n\n</details>",
    "ZZZ met Orsolo Vex.",
    "ZZZ met Orsolo\nV**e**x.",
    "ZZZ met Ors&#111;lo Vex.",
    "ZZZ is the Tide Witch.",
    "ZZZ met [[the-patron|a friend]].",
    "ZZZ met [a friend](the-patron.md).",
    "ZZZ met [a friend](../characters/the-patron.notes.md#Plans).",
    "![[the-patron]]",
    'ZZZ met [a friend](https://example.org "Orsolo Vex").',
    "ZZZ met [a friend](https://example.org/Orsolo%20Vex).",
    "![Orsolo Vex](a.png)",
    "ZZZ met [a friend][x].\n\n[x]: the-patron.md",
    "%%[a][x][^1]%%\n\n[x]: https://example.org/ZZZ\n\n[^1]: ZZZ\n\n    ZZZ",
    "- Orsolo Vex\n  - ZZZ",
    "| ZZZ | Orsolo Vex |\n|-|-|\n| ZZZ | ZZZ |",
    "| ZZZ |\n|-|\n| ZZZ | Orsolo Vex |",
    "```\nZZZ\n\nOrsolo Vex\n```",
    "    Orsolo Vex ZZZ",
    "She poisoned the harbourmaster with nightshade, ZZZ.",
]


@pytest.fixture
def seen(table):
    table.write("characters/maren-vale.yaml", MAREN)
    table.write("characters/the-patron.yaml", "entity: Orsolo Vex\nsecret: true\n")
    with table.open() as wiki:

        def seen(text, audience=PLAYERS):
            table.write("characters/maren-vale.notes.md", text)
            return Canon(wiki, View(audience)).notes("characters/maren-vale")

        seen.notices = wiki.notices
        yield seen


def test_what_is_hidden_leaves_no_trace_and_the_game_master_has_it_all(seen):
    for hidden in HIDDEN:
        text = f"Before.\n\n{hidden}\n\nAfter.\n"
        assert seen(text).markdown == "Before.\n\nAfter.\n", hidden
        assert [p.text for p in seen(text).paragraphs] == ["Before.", "After."], hidden
        assert seen(text, None).markdown == text


def test_only_the_part_that_tells_is_left_out(seen):
    for text, left in {
        "Tall %%and ZZZ%% and grey<!-- ZZZ -->.": "Tall and grey.",
        "- a\n- Orsolo Vex\n- b %%ZZZ%%\n- %%ZZZ%%": "- a\n- b",
        "|a|b|\n|-|-|\n|1|2|\n|Orsolo Vex|3|\n|4| ||ZZZ|| |": "|a|b|\n|-|-|\n|1|2|",
        "# A\na\n## GM notes\nZZZ\n### B\nZZZ\n## C\nc": "# A\na\n## C\nc",
        "## Orsolo Vex\nZZZ\n## ZZZ\nOrsolo Vex\n## C\nc": "## C\nc",
        "Tall.[^1]\n\n[^1]: Says Orsolo Vex.": "Tall.",
        "- a\n- Orsolo Vex\n\n|b|\n|-|": "- a\n\n|b|\n|-|",
        "![ZZZ.png](ZZZ.png)": "![](../assets/missing.png)",
        "---\nmood: ZZZ\n---\na": "a",
        "a\n\n%% ZZZ\n\nZZZ": "a",
        "a\n<!-- secret -->\nZZZ\n<!-- /secert\nZZZ": "a",
        "ZZZ\n<!-- /secret -->\na": "a",
        "```\n%% ZZZ\n```\n\na %%ZZZ%% b": "```\n```\n\na b",
        "`%%` and `a || b`\r\n%%ZZZ%%": "`%%` and `a || b`",
        "|||\n|-|-|\n| a | b |": "|||\n|-|-|\n| a | b |",
        "## The secret door\n\nIt is hidden: look.": "## The secret door\n\nIt is hidden: look.",
    }.items():
        assert seen(text).markdown == f"{left}\n"


def test_a_whole_file_can_be_secret(seen):
    for front in (
        "secret: true",
        "Secret: yes",
        "secert: true",
        "tags: [gm]",
        "a: [",
        "publish: no",
    ):
        assert seen(f"---\n{front}\n---\nZZZ\n") is None, front
    assert seen("---\nsecret: true\n\nZZZ\n") is None
    assert seen("ZZZ\n\n#npc #secret\n") is None
    assert seen("---\nsecret: false\n---\na\n").markdown == "a\n"


def test_the_game_masters_paragraphs_say_which_are_secret(seen):
    text = "Tall %%and *cursed*%% too.\n\n%%\n- [x] Bribed\n%%\n\n## Secrets\n\nA spy.\n"
    assert seen(text, None).paragraphs == [
        ("Tall too.", False),
        ("and cursed", True),
        ("[x] Bribed", True),
        ("Secrets", True),
        ("A spy.", True),
    ]


def test_only_a_links_target_is_changed():
    text = (
        "[[Old#Past|her]] ![[a b.png|300]] `[[Old]]` [x](<../items/a b.md#top> 'T') \\[[Old]]\r\n"
        "| [[Old\\|y]] | [![m](m%20.png)](https://example.org/old.md) %%[[Old]]%%\n"
        "```\n[[Old]]\n```\n\n[r]: old.md\n"
    )
    assert [(link.target, link.is_embed) for link in find_links(text)] == [
        ("Old", False),
        ("a b.png", True),
        ("../items/a b.md", False),
        ("Old", False),
        ("m .png", True),
        ("Old", False),
        ("old.md", False),
    ]
    changed = retarget(text, lambda link: "New" if link.target == "Old" else None)
    assert changed.count("New") == 3 and changed.replace("New", "Old") == text
    assert entity_reference("../items/bell.notes.md", False, "characters/a") == "items/bell"
    assert entity_reference("NPCs/Kiri", True, "characters/a") == "Kiri"
