"""Draws a proposal for the story: a game's recap, a scene's summary, an account or a relation."""

from auto_lorebook.cli.screens.page import Page
from auto_lorebook.cli.terminal.word_diff import word_diff
from auto_lorebook.lore.entity import ACCOUNT, Scene
from auto_lorebook.review.card import Card


def draw_story(page: Page, card: Card) -> None:
    page.add()
    draw_warnings(page, card)
    drawers = {"story": _draw_game, "scene": _draw_summary, "account": _draw_account}
    drawers.get(card.proposal.kind, _draw_relation)(page, card)


def draw_warnings(page: Page, card: Card) -> None:
    if card.proposal.secret:
        page.add(("SECRET", "bold red"))
    for flag in card.flags:
        page.add((flag, "yellow"), indent=("! ", "bold yellow"))


def _draw_game(page: Page, card: Card) -> None:
    proposal = card.proposal
    page.add(proposal.text if proposal.section == ACCOUNT else ("It has no recap.", "dim"))
    if card.replaces:
        page.add(("This replaces the recap that the game has now.", "yellow"))
    if proposal.scenes:
        page.add()
        page.add_rule(f"Scenes ({len(proposal.scenes)})")
    for number, scene in enumerate(proposal.scenes, 1):
        there = ", ".join(name for name in scene.present if name not in card.strangers)
        page.add_cut(
            (f"{number:>2} ", "cyan"),
            (scene.name, "bold"),
            ("  SECRET" if scene.secret else "", "bold red"),
            (f"  {' · '.join(filter(None, [scene.locator, there]))}", "dim"),
        )
        if scene.summary:
            page.add(scene.summary, indent="   ")


def _draw_summary(page: Page, card: Card) -> None:
    scene: Scene = card.proposal.scenes[0]
    page.add((scene.name, "bold"), (f"  {card.source_title} · {scene.locator}", "dim"))
    page.add(scene.summary or "")
    page.add()
    for label, names in (("Present: ", scene.present), ("Mentioned: ", scene.mentioned)):
        if names:
            page.add(", ".join(names), indent=(label, "cyan"))
    for text in card.replaces:
        page.add_rule("It would replace")
        page.add((text, "dim"))


def _draw_account(page: Page, card: Card) -> None:
    new = [fact.text for fact in card.proposal.facts]
    if card.replaces:
        page.add(*word_diff(list(card.replaces), new))
    else:
        page.add("\n\n".join(new))


def _draw_relation(page: Page, card: Card) -> None:
    proposal = card.proposal
    if tie := proposal.relation:
        worded = tie.worded(card.entity.name if card.entity else proposal.entity, tie.to)
        seen = "" if tie.visibility == "acknowledged" else f"  {tie.visibility}"
        page.add((worded, "bold"), (seen, "bold red" if tie.is_secret else "dim"))
    page.add()
    page.add_rule(" · ".join(filter(None, ["From", card.source_title, proposal.locator])))
    page.add((proposal.text, "yellow"))
