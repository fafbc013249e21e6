"""`scenes summarise`: an engine drafts, and a person decides."""

from collections.abc import Sequence
from typing import Annotated

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.cli.commands.scenes.browse import names_of, show_scene
from auto_lorebook.cli.completion import scene_ids
from auto_lorebook.cli.options import (
    EngineName,
    Estimate,
    Hint,
    MaxCost,
    Yes,
    argument,
    flag,
)
from auto_lorebook.cli.terminal.output import say, show, warn
from auto_lorebook.cli.terminal.prompts import ask, has_terminal, stop_for_a_decision
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.entity import Entity, Scene
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import split_list
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.layout import scene_draft_path
from auto_lorebook.story import scene_summaries
from auto_lorebook.story.recap import all_scenes
from auto_lorebook.story.scene_summaries import DraftedScene
from auto_lorebook.story.scenes import find_scene
from auto_lorebook.wiki.view.canon import Canon

Scenes = Sequence[tuple[Entity, Scene]]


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
    yes: Yes = False,
) -> None:
    """Draft a scene's summary and who was there; then approve, edit or redo it.

    Example: auto-lorebook scenes summarise "The night ferry"
    """
    with (
        opened(yes) as work,
        CostGuard(work.wiki, work.user, ModelOptions(engine, estimate, max_cost)) as guard,
    ):
        wiki = work.wiki
        canon = Canon(wiki, tokens=True)
        scenes = [find_scene(canon, name) for name in names or ()] or [
            (event, scene)
            for event, scene in all_scenes(canon)
            if (scene.locator and not scene.summary) or scene_summaries.awaiting(wiki, scene)
        ]
        if not scenes:
            say("Every scene has its summary. Name one to redo it.")
            return
        summariser = Summariser(work, guard)
        if summariser.run(scenes, again or bool(hint), hint) and not has_terminal():
            stop_for_a_decision("A summary")
        if summariser.failures:
            raise LoreError(f"{counted(summariser.failures, 'scene')} failed. Run this again.")


class Summariser:
    def __init__(self, work: Workspace, guard: CostGuard) -> None:
        self._work, self._wiki, self._guard = work, work.wiki, guard
        self.failures = 0

    def run(self, scenes: Scenes, again: bool = False, hint: str | None = None) -> int:
        """Returns how many drafts are left to review."""
        wiki = self._wiki
        drafts = {s.id: found for _, s in scenes if (found := scene_summaries.awaiting(wiki, s))}
        due = [(event, scene) for event, scene in scenes if again or scene.id not in drafts]
        tried = [drafts[s.id].attempt + 1 if s.id in drafts else bool(s.summary) for _, s in due]
        drafts |= self._drafted(due, int(max(tried, default=0)), hint)
        if self._guard.options.estimate:
            return 0
        self._hint_at_speakers(due)
        queue = [(event, scene, drafts[scene.id]) for event, scene in scenes if scene.id in drafts]
        if self._work.user.yes:
            with wiki.changing(f"Summarise {counted(len(queue), 'scene')}") as draft:
                for event, _, drafted in queue:
                    self._show(event, drafted)
                    scene_summaries.approve(draft, event, drafted)
            say(("Done: ", "green"), draft.label, ".")
            return 0
        scene_summaries.keep_for_review(wiki, list(drafts.values()))
        for done, (event, scene, drafted) in enumerate(queue):
            if not has_terminal():
                self._show(event, drafted)
                continue
            say(("\n" + f"{done + 1} of {len(queue)}", "dim"))
            if self._review(event, scene, drafted) == "quit":
                say(
                    f"{counted(len(queue) - done, 'draft')} left: `auto-lorebook scenes summarise`."
                )
                break
        return sum(scene_summaries.awaiting(wiki, scene) is not None for _, scene, _ in queue)

    def _drafted(self, scenes: Scenes, attempt: int, hint: str | None) -> dict[str, DraftedScene]:
        guard, jobs = self._guard, scene_summaries.assignments(self._wiki, scenes, attempt, hint)
        tellings = guard.spend("Summarising", lambda: guard.story_engine.summarise(jobs))
        drafts = {}
        for (_, scene), telling in zip(scenes, tellings or (), strict=False):
            if telling.summary:
                drafts[scene.id] = scene_summaries.drafted(self._wiki, scene, telling, attempt)
            else:
                self.failures += telling.failure is not None
                why = telling.failure or "Nothing in it that may be told reads as story."
                warn(
                    f'"{scene.name}" ({scene.id}) got no summary. {why} '
                    f"Give yours with `auto-lorebook scenes edit {scene.id} --summary TEXT`."
                )
        return drafts

    def _hint_at_speakers(self, scenes: Scenes) -> None:
        wiki = self._wiki
        for info in map(wiki.sources.info, {scene.source_id or "" for _, scene in scenes}):
            speakers = [*info.context.speakers, *wiki.context().recurring_speakers]
            if not self._guard.model and not any(speaker.character for speaker in speakers):
                remedy = f"auto-lorebook sources set {info.source_id} --speaker LABEL=:CHARACTER"
                say((f"To count players' characters as present, run `{remedy}`.", "dim"))

    def _show(self, event: Entity, drafted: DraftedScene) -> None:
        show_scene(Canon(self._wiki), event, drafted)
        show()

    def _review(self, event: Entity, scene: Scene, drafted: DraftedScene) -> str:
        from auto_lorebook.cli.screens.choice import choose

        while True:
            if scene.summary:
                say(("It would replace: ", "dim"), scene.summary, "\n")
            self._show(event, drafted)
            choice = choose(["approve", "edit", "redo", "discard", "later", "quit"])
            if choice == "edit":
                self._edit(drafted)
            elif choice == "redo":
                hint = ask("A hint (optional)") if self._guard.model else None
                again = self._drafted([(event, scene)], drafted.attempt + 1, hint)
                drafted = again.get(scene.id, drafted)
            else:
                break
            scene_summaries.keep_for_review(self._wiki, [drafted])
        with self._wiki.changing(f"{choice.capitalize()} a summary of {drafted.name}") as draft:
            if choice == "approve":
                scene_summaries.approve(draft, event, drafted)
            elif choice == "discard":
                draft.delete(scene_draft_path(scene))
        self._work.tell_notices()
        return choice

    def _edit(self, drafted: DraftedScene) -> None:
        from auto_lorebook.cli.screens.choice import amend

        drafted.name = amend("Name", drafted.name) or drafted.name
        drafted.summary = amend("Summary", drafted.summary) or drafted.summary
        for key in ("present", "mentioned"):
            typed = ", ".join(names_of(Canon(self._wiki), getattr(drafted, key)))
            while True:
                typed = amend(key.capitalize(), typed)
                try:
                    setattr(drafted, key, [self._wiki.find(name).id for name in split_list(typed)])
                    break
                except LoreError as error:
                    say((str(error), "yellow"))
