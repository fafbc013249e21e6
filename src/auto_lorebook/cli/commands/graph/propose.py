"""`graph extend` and `graph build`: an engine proposes relations, and a person decides."""

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.story_drafts import Drafter
from auto_lorebook.cli.options import ByHand, EngineName, Estimate, Json, MaxCost, Yes
from auto_lorebook.cli.terminal.output import show, show_indented, show_json
from auto_lorebook.cli.terminal.prompts import has_terminal
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.wording import shortened


def extend(
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Propose relations from the facts and scenes not yet graphed, and review any that wait.

    Example: auto-lorebook graph extend
    """
    _grow(False, ModelOptions(engine, estimate, max_cost, by_hand), yes, as_json)


def build(
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Propose relations from every fact and scene. It deletes and overwrites nothing.

    Example: auto-lorebook graph build --engine llm
    """
    _grow(True, ModelOptions(engine, estimate, max_cost, by_hand), yes, as_json)


def _grow(everything: bool, options: ModelOptions, yes: bool, as_json: bool) -> None:
    with opened(yes) as work, CostGuard(work.wiki, work.user, options) as guard:
        drafter = Drafter(work, guard)
        if not (related := drafter.relate(everything)):
            return
        survey, queue = related
        ties = [(proposal, proposal.relation) for proposal in queue if proposal.relation]
        if as_json:
            rows = [{"from": p.entity_id, **tie.model_dump(), "text": p.text} for p, tie in ties]
            skipped = {**survey.skipped, "scenes with no summary": len(survey.unsummarised)}
            show_json({"read": len(survey.passages), "skipped": skipped, "proposed": rows})
        elif yes or not has_terminal():
            for proposal, tie in ties:
                ends = (proposal.entity_id or "", tie.to)
                worded = tie.worded(*(work.wiki.index.name_of(end) or end for end in ends))
                secret = "  SECRET" if proposal.secret or tie.is_secret else ""
                show((worded, "bold"), (secret, "bold red"))
                show_indented("  ", (shortened(proposal.text, 600), "dim"))
        if yes or not as_json:
            drafter.review(queue)
