"""Tells the story with a model: a long scene is summarised in windows, which are then joined."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Annotated, Self

from pydantic import Field, WithJsonSchema

from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.engines.llm.briefing import Glossary, background
from auto_lorebook.engines.llm.grounding import check_support
from auto_lorebook.engines.llm.windows import PromptLine, cut, lines_of, pieces
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.engines.story_protocol import Purpose, RelationText, SceneSummary, StatedRelation
from auto_lorebook.lore.entity import RELATION_STATUSES, Relation
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.faults import CallError
from auto_lorebook.providers.model import Model, Question
from auto_lorebook.providers.schemas import Answer

_LARGEST_WINDOW = 12_000  # tokens; past this, summaries lose the middle
_LARGEST_BATCH = 3_000


class FoundSummary(Answer):
    summary: str

    @classmethod
    def blank(cls) -> Self:
        return cls(summary="")


class FoundScene(FoundSummary):
    name: str = ""
    present: list[str] = Field(default_factory=list)
    mentioned: list[str] = Field(default_factory=list)


class FoundRelation(Answer):
    passage: int
    source: str
    target: str
    type: str
    status: Annotated[str, WithJsonSchema({"type": "string", "enum": list(RELATION_STATUSES)})] = ""
    secret: bool = False
    reason: str | None = None


class FoundRelations(Answer):
    relations: list[FoundRelation]


def _check_names(told: FoundSummary, grounds: str) -> None:
    if told.summary.strip():
        check_support(told.summary, grounds, (), share=0)


def _unique(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


class LlmStoryEngine:
    def __init__(self, model: Model) -> None:
        self._model = model

    def _room(self, name: str, largest: int, taken: int = 0) -> int:
        room = self._model.prompt_budget - tokens(prompt(name)) - taken - 400
        if room < 200:
            raise LoreError(
                "The model's context is too small for this. Raise models.primary_context_window."
            )
        return min(room, largest)

    def summarise(self, scenes: Sequence[Assignment]) -> list[SceneSummary]:
        windows = [self._windows(scene) for scene in scenes]
        told = iter(self._model.each(self._told, [ask for asks in windows for ask in asks]))
        return [self._merged(list(islice(told, len(asks)))) for asks in windows]

    def _windows(self, job: Assignment) -> list[Question[FoundScene]]:
        briefing, glossary = background(job), Glossary(job)
        room = self._room("scene", _LARGEST_WINDOW, tokens(briefing))
        spoken = (n for n in job.passages[0] if job.turns[n].text)
        lines = [line for n in spoken for line in lines_of(job.turns, range(n, n + 1), room // 2)]
        players = [speaker.character for speaker in job.speakers if speaker.character]

        def question(window: range) -> Question[FoundScene]:
            said = [line.text for line in lines[window.start : window.stop]]
            user = briefing + glossary.for_window("\n".join(said), players)
            user += fenced("transcript", said)
            return Question(
                prompt("scene"), user, FoundScene, 250, job.attempt, lambda t: _check_names(t, user)
            )

        return list(map(question, cut(lines, room))) if lines else []

    def _told(self, question: Question[FoundScene]) -> FoundScene | CallError:
        try:
            return self._model.ask(question)
        except CallError as error:
            return error

    def _merged(self, answers: list[FoundScene | CallError]) -> SceneSummary:
        parts = []
        for answer in answers:
            if isinstance(answer, CallError):
                return SceneSummary(failure=str(answer))
            parts.append(answer)
        summaries = [part.summary for part in parts]
        try:
            summary = self._joined(summaries, "account") if len(parts) > 1 else "".join(summaries)
        except CallError as error:
            return SceneSummary(failure=str(error))
        present = _unique(name for part in parts for name in part.present)
        mentioned = _unique(n for part in parts for n in part.mentioned if n not in present)
        name = next((part.name for part in parts if part.name.strip()), "")
        return SceneSummary(one_line(name), one_line(summary), present, mentioned)

    def join(
        self, runs: Sequence[Sequence[str]], purpose: Purpose, attempt: int = 0, words: int = 0
    ) -> list[str]:
        return self._model.each(lambda run: self._joined(run, purpose, attempt, words), runs)

    def _joined(
        self, summaries: Sequence[str], purpose: Purpose, attempt: int = 0, words: int = 0
    ) -> str:
        rows = [PromptLine(n, one_line(text), tokens(text) + 1) for n, text in enumerate(summaries)]

        def part(window: range) -> str:
            user = fenced("summaries", [row.text for row in rows[window.start : window.stop]])
            user += fenced("length", [f"{words} words"] if words else [])

            def check(told: FoundSummary) -> None:
                if not told.summary.strip():
                    raise ValueError("its summary is empty")
                _check_names(told, user)

            return self._model.ask(
                Question(prompt(purpose), user, FoundSummary, max(300, 2 * words), attempt, check)
            ).summary

        return one_line(" ".join(map(part, cut(rows, self._room(purpose, _LARGEST_WINDOW)))))

    def relate(self, passages: Sequence[RelationText]) -> list[list[StatedRelation] | None]:
        room = self._room("relations", _LARGEST_BATCH)
        rows = [row for n, passage in enumerate(passages) for row in _rows(n, passage, room // 2)]
        found: list[list[StatedRelation]] = [[] for _ in passages]
        failed: set[int] = set()
        batches = [rows[batch.start : batch.stop] for batch in cut(rows, room)] if rows else []
        for batch, answer in zip(batches, self._model.each(self._related, batches), strict=True):
            if answer is None:
                failed.update(row.turn for row in batch)
                continue
            for stated in answer.relations:
                n = batch[stated.passage - 1].turn
                if tie := _tie(stated, passages[n]):
                    found[n].append(tie)
        return [None if n in failed else ties for n, ties in enumerate(found)]

    def _related(self, batch: Sequence[PromptLine]) -> FoundRelations | None:
        def check(answer: FoundRelations) -> None:
            if not all(1 <= stated.passage <= len(batch) for stated in answer.relations):
                raise ValueError(f"passages are numbered from 1 to {len(batch)}")

        user = fenced("passages", [f"{n}. {row.text}" for n, row in enumerate(batch, 1)])
        try:
            question = Question(
                prompt("relations"), user, FoundRelations, 20 * len(batch), check=check
            )
            return self._model.ask(question)
        except CallError:
            return None


def _rows(number: int, passage: RelationText, longest: int) -> list[PromptLine]:
    names = "; ".join(name.name for name in passage.names.values())
    about = f"About {passage.names[passage.subject].name}: " if passage.subject else ""
    texts = [
        f"{about}{piece} (names: {names})" for piece in pieces(one_line(passage.text), longest)
    ]
    return [PromptLine(number, text, tokens(text) + 3) for text in texts]


def _tie(stated: FoundRelation, passage: RelationText) -> StatedRelation | None:
    """None if either end is not one of the passage's own names."""
    ids = {name_key(s): i for i, name in passage.names.items() for s in (*name.aliases, name.name)}
    source, target = ids.get(name_key(stated.source)), ids.get(name_key(stated.target))
    if not source or not target or source == target or not stated.type.strip():
        return None
    relation = Relation(
        to=target,
        type=one_line(stated.type).lower(),
        status=stated.status if stated.status in RELATION_STATUSES else "active",
        visibility="secret" if stated.secret else "acknowledged",
        reason=one_line(stated.reason or "") or None,
    )
    return StatedRelation(source, relation)
