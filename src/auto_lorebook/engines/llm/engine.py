"""The engine protocol, answered by a model."""

from collections.abc import Sequence

from auto_lorebook.engines.llm import planning
from auto_lorebook.engines.llm.findings import gather
from auto_lorebook.engines.llm.reading import WindowReader
from auto_lorebook.engines.protocol import Assignment, Comparison, Findings, UnmatchedName, Verdict
from auto_lorebook.providers.model import Model


class LlmEngine:
    name = "llm"

    def __init__(self, model: Model) -> None:
        self._model = model

    def read(self, assignment: Assignment) -> Findings:
        return gather(assignment, WindowReader(self._model, assignment).read())

    def identify(self, unmatched_names: Sequence[UnmatchedName]) -> list[int | None]:
        return planning.identify(self._model, unmatched_names) if unmatched_names else []

    def compare(self, comparisons: Sequence[Comparison]) -> list[Verdict | None]:
        return planning.compare(self._model, comparisons) if comparisons else []
