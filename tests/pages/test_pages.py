import html
import shutil

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import cli

from auto_lorebook.lore.markdown import escape

BELL = """\
entity: The Bell
facts:
  - {text: It rings for Maren Vale., status: hearsay, section: legends}
  - {text: It is a crab., status: disproven, status_reason: Ben looked.}
  - {text: It lies under the piers., about: [Gullwick], secret: true}
"""


def test_a_page_marks_status_links_and_cites(table):
    table.learn()
    cli("sources", "set", "one", "--title", "Night [1]")
    table.write("items/bell.yaml", BELL)
    assert "render" in cli("status").out
    cli("render")
    bell, maren = table.text("items/bell.md"), table.text("characters/maren-vale.md")
    assert "Legends\n\n*Hearsay:* It rings for [Maren Vale](../characters/maren-vale.md)." in bell
    assert "## Disproven\n\n- ~~It is a crab.~~ (Ben looked)" in bell
    assert "## Mentioned by\n\n[The Bell](../items/bell.md)" in maren
    assert "grey cat.” — GM, [Night \\[1\\], line 5](../sources/one/transcript.txt#L5)" in maren
    assert "**Secret:** It lies under the piers." in table.text("locations/gullwick.md")
    assert "(items/bell.md)" in table.text("index.md")


def test_pages_kept_up_step_by_step_equal_pages_made_from_nothing(table):
    for proposal in table.propose():
        cli("proposals", "approve", proposal["id"])
    table.write("items/bell.yaml", BELL)
    table.replace("locations/gullwick.yaml", "entity: Gullwick", "entity: Lighthouse")
    (table.root / "factions/tidewardens.yaml").unlink()
    cli("entities", "new", "great flood", "--category", "events")
    stepwise = table.files()
    assert "[great flood](../events/great-flood.md)" in table.text("characters/maren-vale.md")
    shutil.rmtree(table.root / ".wiki-state/cache")
    for page in [*table.root.glob("*/*.md"), table.root / "index.md"]:
        page.unlink()
    cli("render")
    assert table.files() == stepwise


def test_a_persons_own_markdown_is_never_lost(table):
    table.write("index.md", "My notes")
    table.write("items/ideas.md", "More notes")
    assert "index.old.md" in cli("render").err
    assert (table.text("index.old.md"), table.text("items/ideas.md")) == ("My notes", "More notes")


@given(st.lists(st.sampled_from([*"a 1.)-+*_`~[]()!<>&#\\|=", "&amp;", "<b>", "\n"]), min_size=1))
def test_any_text_renders_as_itself(pieces):
    text = " ".join("".join(pieces).split())
    rendered = MarkdownIt().enable(["strikethrough", "table"]).render(f"- {escape(text)}")
    assert rendered == f"<ul>\n<li>{html.escape(text, quote=False)}</li>\n</ul>\n"


def test_a_long_section_is_grouped_by_game_in_the_order_of_the_story(table):
    table.ingest("late", "GM: A.\nBEN: B.\n", "--date", "2026-02-01")
    table.ingest("early", "GM: C.\nBEN: D.\n", "--date", "2026-01-01")
    facts = [f"{{text: Deed {n}., source_id: {'early' if n % 2 else 'late'}}}" for n in range(24)]
    for last, headings in (("", []), (", By hand.", ["### [early]", "### [late]"])):
        table.write("characters/oda.yaml", f"entity: Oda\nfacts: [{', '.join(facts)}{last}]\n")
        cli("render")
        lines = table.text("characters/oda.md").splitlines()
        assert [line.partition("(")[0] for line in lines if line.startswith("###")] == headings
    assert lines.index("By hand.") < lines.index("### [early](../games/early.md)")
