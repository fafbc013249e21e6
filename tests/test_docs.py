"""The manual keeps step with the product. `python tests/test_docs.py` rewrites the reference."""

import re
import shutil
from pathlib import Path

from support import cli, contexts

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "docs" / "commands.md"


def commands():
    for context in contexts(terminal_width=96, max_content_width=96):
        if not any(step.command.hidden for step in (context, context.parent) if step):
            yield context


def reference():
    blocks = ["# Commands", "Generated from `--help` by `python tests/test_docs.py`."]
    for context in commands():
        if context.parent is None or not hasattr(context.command, "commands"):
            blocks += [f"## {context.command_path}", f"```text\n{context.get_help()}\n```"]
    return "\n\n".join(blocks) + "\n"


def test_the_command_reference_is_current():
    assert REFERENCE.read_text("utf-8") == reference()


def test_every_command_has_an_example():
    for context in commands():
        if not hasattr(context.command, "commands"):
            assert f"Example: {context.command_path}" in context.command.help


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), flags=re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_in_the_manual_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("adr/*.md")]:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for target, part in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            assert not part or part in anchors(path), f"{page.name}: {target}#{part}"


def test_the_front_page_leads_to_every_page():
    linked = set(re.findall(r"\]\(([\w-]+\.md)", (ROOT / "docs" / "README.md").read_text("utf-8")))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")} - {"README.md"}


def test_the_readme_quotes_the_examples_truly():
    def plain(text):
        return " ".join(re.findall(r"\w+", re.sub(r"\]\(.*?\)", "", text)))

    table = re.search(r"\| \[A page\].*\n.*\n.*", (ROOT / "README.md").read_text("utf-8"))[0]
    head, _, row = table.splitlines()
    for path, cell in zip(re.findall(r"\((.*?)\)", head), row.strip("|").split("|"), strict=True):
        example = plain((ROOT / path).read_text("utf-8"))
        assert [line for line in cell.split("<br>") if plain(line) not in example] == []


def test_the_example_wiki_is_whole_and_its_pages_are_current(tmp_path):
    cli("wiki", "use", shutil.copytree(ROOT / "examples" / "candlemere", tmp_path / "example"))
    assert cli("render", "--json").json["changed"] == []
    assert cli("brief").out == (ROOT / "examples" / "brief.md").read_text("utf-8")
    status = cli("status", "--json").json
    assert (status["problems"], status["sources"][0]["stage"]) == ([], "done")


if __name__ == "__main__":
    REFERENCE.write_text(reference(), "utf-8", newline="\n")
