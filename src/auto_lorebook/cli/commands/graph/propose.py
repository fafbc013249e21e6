"""`graph extend` and `graph build`: an engine proposes relations, and a person decides."""

from collections.abc import Callable, Sequence

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.cli.commands.graph.change import parse_status, parse_visibility
from auto_lorebook.cli.options import EngineName, Estimate, Json, MaxCost, Yes
from auto_lorebook.cli.terminal.output import say, show, show_indented, show_json
from auto_lorebook.cli.terminal.prompts import has_terminal, stop_for_a_decision
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.wording import counted, shortened
from auto_lorebook.story import relation_proposals
from auto_lorebook.story.relation_proposals import Suggestion, Survey
from auto_lorebook.wiki.wiki import Wiki


def extend(
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Propose relations from the facts and scenes not yet graphed, and review any that wait.

    Example: auto-lorebook graph extend
    """
    _grow(False, ModelOptions(engine, estimate, max_cost), yes, as_json)


def build(
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Propose relations from every fact and scene. It deletes and overwrites nothing.

    Example: auto-lorebook graph build --engine llm
    """
    _grow(True, ModelOptions(engine, estimate, max_cost), yes, as_json)


def _grow(everything: bool, options: ModelOptions, yes: bool, as_json: bool) -> None:
    with opened(yes) as work, CostGuard(work.wiki, work.user, options) as guard:
        wiki = work.wiki
        survey = Survey(wiki, everything)
        found = guard.spend("Graphing", lambda: guard.story_engine.relate(survey.passages))
        if found is None:
            return
        with wiki.changing("Propose relations") as draft:
            survey.propose(draft, found)
        queue = relation_proposals.waiting(wiki)
        _report(survey, len(queue))
        if as_json:
            rows = [
                {"from": s.source, **s.relation.model_dump(), "text": s.basis.text} for s in queue
            ]
            skipped = {**survey.skipped, "scenes with no summary": len(survey.unsummarised)}
            show_json({"read": len(found), "skipped": skipped, "proposed": rows})
        elif has_terminal() and not yes:
            _review(work, queue)
        else:
            for suggestion in queue:
                _show(wiki, suggestion)
        if queue and yes:
            _approve(wiki, queue)
        elif queue and not (as_json or has_terminal()):
            stop_for_a_decision("A relation")


def _report(survey: Survey, proposed: int) -> None:
    say(f"Read {counted(len(survey.passages), 'text')}: {counted(proposed, 'relation')} to review.")
    if survey.skipped:
        say("Skipped " + "; ".join(f"{n:,} {why}" for why, n in survey.skipped.items()) + ".")
    if names := survey.unsummarised:
        listed = shortened("; ".join(names), 200)
        say(
            f"Skipped {counted(len(names), 'scene')} with no summary ({listed}). "
            "Run `auto-lorebook scenes summarise`."
        )


def _show(wiki: Wiki, suggestion: Suggestion) -> None:
    ends = (suggestion.source, suggestion.relation.to)
    source, target = (wiki.index.name_of(end) or end for end in ends)
    is_secret = suggestion.basis.secret or suggestion.relation.visibility == "secret"
    secret = ("  SECRET" if is_secret else "", "bold red")
    show((suggestion.relation.worded(source, target), "bold"), secret)
    show_indented("  ", (shortened(suggestion.basis.text, 600), "dim"))


def _approve(wiki: Wiki, queue: Sequence[Suggestion]) -> None:
    with wiki.changing("") as draft:
        written = relation_proposals.settle(wiki, draft, queue)
        draft.label = f"Add {counted(written, 'relation')}"
    say(("Done: ", "green"), draft.label, ".")
    if written < len(queue):
        say(f"Dropped {len(queue) - written} whose fact, scene or entity has gone.")


def _review(work: Workspace, queue: list[Suggestion]) -> None:
    from auto_lorebook.cli.screens.choice import choose

    wiki, total = work.wiki, len(queue)
    while queue:
        say((f"\n{total - len(queue) + 1} of {total}", "dim"))
        _show(wiki, first := queue[0])
        match choose(["approve", "reject", "edit", "swap ends", "later", "quit"]):
            case "edit":
                _edit(first)
                continue
            case "swap ends":
                first.source, first.relation.to = first.relation.to, first.source
                continue
            case "approve":
                _approve(wiki, [first])
            case "reject":
                with wiki.changing("Reject a relation") as draft:
                    relation_proposals.settle(wiki, draft, [], [first])
            case "quit":
                break
        work.tell_notices()
        del queue[0]
    if left := len(relation_proposals.waiting(wiki)):
        say(f"{counted(left, 'relation')} left to review: `auto-lorebook graph extend`.")


def _edit(suggestion: Suggestion) -> None:
    from auto_lorebook.cli.screens.choice import amend

    def picked(label: str, text: str, parse: Callable[[str], str]) -> str:
        while True:
            try:
                return parse(text := amend(label, text))
            except ValueError as error:
                say((str(error), "yellow"))

    relation = suggestion.relation
    relation.type = amend("Type", relation.type) or relation.type
    relation.status = picked("Status", relation.status, parse_status)
    relation.visibility = picked("Visibility", relation.visibility, parse_visibility)
    relation.reason = amend("Reason", relation.reason) or None
