import pytest
from support import cli

LORE = """\
entity: Gullwick
summary: Home of {{char:1}}.
activation: {keywords: ["{{char:1}}"]}
facts:
  - "{{char:1}} keeps the light, and owes {char:7} a boat."
"""


@pytest.fixture
def cast(table):
    table.write("locations/gullwick.yaml", LORE)
    for name in ("Maren", "Wren"):
        cli("entities", "new", name)
    return table


def found(query):
    return [hit["text"] for hit in cli("search", query, "--json").json]


def test_numbers_are_discovered_and_never_dropped(cast):
    listed = cli("bindings", "--json").json
    assert [(b["number"], b["entity"], b["uses"]) for b in listed] == [(1, None, 3), (7, None, 1)]
    assert cast.said("Gullwick") == ["{{char:1}} keeps the light, and owes {char:7} a boat."]
    assert "{{char:8}}" in cli("bindings", "link", "Wren").err


def test_tokens_resolve_everywhere_and_a_recast_rewrites_no_lore(cast):
    cli("bindings", "link", "1", "Maren")
    for name, other in (("Maren", "Wren"), ("Wren", "Maren")):
        cli("bindings", "recast", "1", name)
        said = f"{name} keeps the light, and owes {{char:7}} a boat."
        assert said in found(name) and said not in found(other)
        assert not any("light" in text or "Home" in text for text in found(other))
        assert said in cli("context", f"Where is {name}?").out
        page = cast.text("locations/gullwick.md")
        assert f"[{name}](../characters/{name.lower()}.md) keeps" in page
        assert f"Home of {name}." in cast.text("index.md")
        assert "Gullwick" in cast.text(f"characters/{name.lower()}.md")
        assert "Gullwick" not in cast.text(f"characters/{other.lower()}.md")
        cli("check")
    cli("entities", "rename", "Wren", "Robin")
    assert "[Robin]" in cast.text("locations/gullwick.md")
    cli("bindings", "unlink", "Robin")
    assert "{{char:1}} keeps" in cast.text("locations/gullwick.md")
    assert cast.text("locations/gullwick.yaml") == LORE


def test_two_bound_characters_merge_only_once_one_is_unlinked(cast):
    cli("bindings", "link", "1", "Maren")
    assert "bindings recast 1" in cli("bindings", "link", "1", "Wren", code=1).err
    assert "not a character" in cli("bindings", "link", "7", "Gullwick", code=1).err
    cli("bindings", "link", "7", "Wren")
    assert "bindings unlink 1" in cli("entities", "merge", "Maren", "Wren", "--yes", code=1).err
    cli("bindings", "unlink", "7")
    cli("entities", "merge", "Maren", "Wren", "--yes")
    assert cast.said("Gullwick")[0].startswith("Wren keeps")
