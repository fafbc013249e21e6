"""`entities show`: an entity's page, in the terminal."""

from auto_lorebook.cli.options import (
    As,
    EntityName,
    Json,
    Until,
)
from auto_lorebook.cli.terminal.marks import fact_marks
from auto_lorebook.cli.terminal.output import Piece, show, show_indented, show_json
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.wording import shortened
from auto_lorebook.wiki.view.dossier import dossier, dossier_json, section_title
from auto_lorebook.wiki.view.seen import FactInView


def show_entity(
    name: EntityName,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Show what the wiki says of an entity.

    Example: auto-lorebook entities show "the Lamp Widow"
    """
    with viewed(audience, until) as canon:
        shown = dossier(canon, canon.find(name))
        cited = {fact.source_id for facts in shown.sections.values() for _, fact in facts}
        titles = {info.source_id: info.title for info in map(canon.source, cited) if info}
    if as_json:
        show_json(dossier_json(shown))
        return
    entity = shown.entity
    secret = ("  SECRET" if entity.secret else "", "bold red")
    state = ("" if entity.state == "active" else f" ({entity.state})", "magenta")
    show((entity.name, "bold cyan"), state, (f"  {entity.id}", "dim"), secret)
    if entity.aliases:
        show(f"Also called {', '.join(entity.names[1:])}")
    if entity.summary:
        show(entity.summary)
    for section, facts in shown.sections.items():
        show("\n", (section_title(section), "bold"))
        for held in facts:
            show_indented("  • ", *_fact_line(held, entity.id, titles))
    if shown.backlinks:
        show("\n", ("Mentioned by ", "bold"), ", ".join(name for _, name in shown.backlinks))


def _fact_line(held: FactInView, here: str, titles: dict[str, str]) -> list[Piece]:
    fact = held.fact
    marks = fact_marks(fact)
    home = None if held.entity_id == here else f"on {held.entity_id}"
    where = [fact.id, shortened(titles.get(fact.source_id or "", ""), 24), fact.locator, home]
    return [
        (f"({', '.join(marks)}) " if marks else "", "magenta"),
        (fact.text, "strike" if fact.status == "disproven" else ""),
        (
            f" [{', '.join(filter(None, where))}]",
            "dim",
        ),
    ]
