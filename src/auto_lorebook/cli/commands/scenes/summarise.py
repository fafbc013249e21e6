"""`scenes summarise`: an engine drafts, and a person decides."""

from collections.abc import Sequence
from typing import Annotated

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.story_drafts import Drafter
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.cli.commands.scenes.browse import show_scene
from auto_lorebook.cli.completion import scene_ids
from auto_lorebook.cli.options import (
    ByHand,
    EngineName,
    Estimate,
    Hint,
    MaxCost,
    Yes,
    argument,
    flag,
)
from auto_lorebook.cli.terminal.output import say, show
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.wording import counted
from auto_lorebook.story.drafts import StoryDrafts
from auto_lorebook.wiki.view.canon import Canon


def summarise(
    names: Annotated[
        list[str] | None,
        argument("SCENE...", "Left out: all that lack or await a summary.", scene_ids),
    ] = None,
    again: Annotated[bool, flag("--again", "Draft afresh, even if a draft awaits review.")] = False,
    hint: Hint = None,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    yes: Yes = False,
) -> None:
    """Draft a scene's summary and who was there; then approve, edit or redo it.

    Example: auto-lorebook scenes summarise "The night ferry"
    """
    with (
        opened(yes) as work,
        CostGuard(work.wiki, work.user, ModelOptions(engine, estimate, max_cost, by_hand)) as guard,
    ):
        drafter = Drafter(work, guard)
        if not (scenes := drafter.scenes(names or ())):
            say("Every scene has its summary. Name one to redo it.")
            return
        drafts = drafter.summarise(scenes, again or bool(hint), hint)
        failures = drafter.failures  # not those of a redo, which the screen shows
        show_unless_reviewed(work, drafts)
        drafter.review(drafts)
        if failures:
            raise LoreError(f"{counted(failures, 'scene')} failed. Run this again.")


def show_unless_reviewed(work: Workspace, drafts: Sequence[Proposal]) -> None:
    if work.user.yes or not work.user.is_present:
        canon, filed = Canon(work.wiki), StoryDrafts(work.wiki).scenes
        for scene in (draft.scenes[0] for draft in drafts):
            show_scene(canon, filed[scene.id][0], scene)
            show()
