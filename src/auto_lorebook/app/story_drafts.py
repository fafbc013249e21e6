"""Has an engine draft scene summaries, an event's text or relations, as proposals for review."""

from collections.abc import Sequence
from contextlib import nullcontext

from auto_lorebook.app.models import CostGuard
from auto_lorebook.app.proposals import review_proposals
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.lore.entity import Entity, Scene
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.wording import counted, shortened
from auto_lorebook.story import scene_summaries
from auto_lorebook.story.accounts import Compilation
from auto_lorebook.story.drafts import StoryDrafts
from auto_lorebook.story.recap import all_scenes
from auto_lorebook.story.relation_proposals import Survey
from auto_lorebook.story.scenes import find_scene
from auto_lorebook.wiki.view.canon import Canon

Scenes = Sequence[tuple[Entity, Scene]]


class Drafter:
    def __init__(self, work: Workspace, guard: CostGuard) -> None:
        self._work, self._wiki, self._user, self._guard = work, work.wiki, work.user, guard
        self.failures = 0  # scenes that the model failed on

    def scenes(self, names: Sequence[str]) -> Scenes:
        """Those named; or else all that lack a summary or await one."""
        canon, drafts = Canon(self._wiki, tokens=True), StoryDrafts(self._wiki)
        return [find_scene(canon, name) for name in names] or [
            (event, scene)
            for event, scene in all_scenes(canon)
            if (scene.locator and not scene.summary) or drafts.of_scene(scene)
        ]

    def summarise(
        self, scenes: Scenes, again: bool = False, hint: str | None = None
    ) -> list[Proposal]:
        """A draft that awaits review is used, unless they are wanted `again`."""
        waiting = StoryDrafts(self._wiki)
        drafts = {s.id: found for _, s in scenes if (found := waiting.of_scene(s))}
        due = [(event, scene) for event, scene in scenes if again or scene.id not in drafts]
        tried = [drafts[s.id].attempt + 1 if s.id in drafts else bool(s.summary) for _, s in due]
        fresh, faults = self._summaries(due, int(max(tried, default=0)), hint)
        if self._guard.options.estimate:
            return []
        for fault in faults:
            self._user.warn(fault)
        self._hint_at_speakers(due)
        drafts |= fresh
        return [drafts[key] for key in dict.fromkeys(s.id for _, s in scenes) if key in drafts]

    def _summaries(
        self, scenes: Scenes, attempt: int, hint: str | None
    ) -> tuple[dict[str, Proposal], list[str]]:
        guard, jobs = self._guard, scene_summaries.assignments(self._wiki, scenes, attempt, hint)
        tellings = guard.spend("Summarising", lambda: guard.story_engine.summarise(jobs))
        drafts, faults = {}, []
        for (_, scene), telling in zip(scenes, tellings or (), strict=False):
            if telling.summary:
                drafts[scene.id] = scene_summaries.drafted(self._wiki, scene, telling, attempt)
            else:
                self.failures += telling.failure is not None
                why = telling.failure or "Nothing in it that may be told reads as story."
                faults.append(
                    f'"{scene.name}" ({scene.id}) got no summary. {why} '
                    f"Give yours with `auto-lorebook scenes edit {scene.id} --summary TEXT`."
                )
        return drafts, faults

    def _hint_at_speakers(self, scenes: Scenes) -> None:
        wiki = self._wiki
        for info in map(wiki.sources.info, {scene.source_id or "" for _, scene in scenes}):
            speakers = [*info.context.speakers, *wiki.context().recurring_speakers]
            if not self._guard.model and not any(speaker.character for speaker in speakers):
                remedy = f"auto-lorebook sources set {info.source_id} --speaker LABEL=:CHARACTER"
                self._user.say(f"To count players' characters as present, run `{remedy}`.", "aside")

    def compile(self, event: Entity) -> Proposal | None:
        """The draft that awaits review, or a new one. None for an estimate."""
        job = Compilation(self._wiki, event)
        for scene in job.skipped:
            self._user.say(f'Skipped the scene "{scene.name}" ({scene.id}), which has no summary.')
        drafts = StoryDrafts(self._wiki)
        waiting = [each for each in drafts.waiting("account") if drafts.holder(each) == event.id]
        return waiting[0] if waiting and not self._guard.options.estimate else self._account(job, 0)

    def _account(self, job: Compilation, attempt: int) -> Proposal | None:
        guard = self._guard
        return guard.spend("Compiling", lambda: job.compile(guard.story_engine, attempt))

    def relate(self, everything: bool) -> tuple[Survey, list[Proposal]] | None:
        """What was read, and every relation that now awaits review. None for an estimate."""
        wiki, guard, survey = self._wiki, self._guard, Survey(self._wiki, everything)
        found = guard.spend("Graphing", lambda: guard.story_engine.relate(survey.passages))
        if found is None:
            return None
        with wiki.changing("Propose relations") as draft:
            drafts = StoryDrafts(wiki)
            drafts.keep(draft, survey.propose(draft, found, drafts.waiting("relation")))
        queue, say = StoryDrafts(wiki).waiting("relation"), self._user.say
        say(f"Read {counted(len(found), 'text')}: {counted(len(queue), 'relation')} to review.")
        if survey.skipped:
            say("Skipped " + "; ".join(f"{n:,} {why}" for why, n in survey.skipped.items()) + ".")
        if names := survey.unsummarised:
            say(
                f"Skipped {counted(len(names), 'scene')} with no summary "
                f"({shortened('; '.join(names), 200)}). Run `auto-lorebook scenes summarise`."
            )
        return survey, queue

    @property
    def takes_hints(self) -> bool:
        return self._guard.model is not None

    def redo(self, old: Proposal, hint: str | None) -> Proposal:
        drafts = StoryDrafts(self._wiki)
        if not (holder := drafts.holder(old)):
            raise LoreError("What this was drafted from has changed, so reject it.")
        self._guard.agreed = True  # by the key that asked for it
        if old.kind == "account":
            new = self._account(Compilation(self._wiki, self._wiki.find(holder)), old.attempt + 1)
            return (new or old).model_copy(update={"id": old.id})
        scenes = self.scenes([old.scenes[0].id])
        fresh, faults = self._summaries(scenes, old.attempt + 1, hint)
        if faults:
            raise LoreError(faults[0])
        return fresh[old.scenes[0].id]

    def keep(self, drafts: Sequence[Proposal]) -> None:
        with self._wiki.changing(f"Keep {counted(len(drafts), 'draft')} for review") as draft:
            StoryDrafts(self._wiki).keep(draft, drafts)

    def review(self, drafts: Sequence[Proposal]) -> None:
        """With no terminal and no `--yes` it stops, and the drafts are kept."""
        if not drafts:
            return
        label = f"Approve {counted(len(drafts), drafts[0].kind)}"
        with self._wiki.as_one_change(label) if self._user.yes else nullcontext():
            self.keep(drafts)
            faults = review_proposals(self._work, drafts, self)
        if faults:
            raise faults[0]
