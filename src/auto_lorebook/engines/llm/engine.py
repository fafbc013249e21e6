"""The engine protocol, answered by a model."""

from auto_lorebook.engines.llm import planning
from auto_lorebook.engines.llm.findings import gather
from auto_lorebook.engines.llm.reading import WindowReader
from auto_lorebook.engines.protocol import (
    Assignment,
    Findings,
    PlanAnswers,
    PlanJob,
)
from auto_lorebook.providers.model import Model


class LlmEngine:
    name = "llm"

    def __init__(self, model: Model) -> None:
        self._model = model

    def read(self, assignment: Assignment) -> Findings:
        return gather(assignment, WindowReader(self._model, assignment).read())

    def plan(self, job: PlanJob) -> PlanAnswers:
        return planning.plan(self._model, job)
