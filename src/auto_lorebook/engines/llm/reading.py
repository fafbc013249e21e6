"""Reads a source a window at a time, side by side, halving any window that proves too long."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.engines.llm.answers import WindowReading
from auto_lorebook.engines.llm.briefing import Glossary, background
from auto_lorebook.engines.llm.windows import PromptLine, cut, lead_in, lines_of
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import slugify, words
from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.faults import CallError, TooLongError
from auto_lorebook.providers.model import Model, Question

# Models overlook more in a longer window, however large their context.
MAX_WINDOW_TOKENS = 14_000
# A person who carries each prompt by hand would rather have longer ones than more than this.
MOST_TRIPS = 4
# A game gives about one claim for every so many tokens said.
TOKENS_A_CLAIM = 450
_CLAIM_TOKENS = 170
MIN_WINDOW_TOKENS = 120
LEAD_IN_TOKENS = 300
_GLOSSARY_TOKENS = 2_500  # at most, with the lead-in
MAX_HALVINGS = 4


@dataclass(frozen=True)
class Window:
    lines: Sequence[PromptLine]
    before: Sequence[PromptLine]
    passage: int = 0  # which of the assignment's passages it is from
    number: int = 1

    @property
    def turns(self) -> range:
        return range(self.lines[0].turn, self.lines[-1].turn + 1)


Outcome = tuple[Window, WindowReading | CallError]


class WindowReader:
    def __init__(self, model: Model, assignment: Assignment) -> None:
        self._model, self._assignment = model, assignment
        self._background, self._glossary = background(assignment), Glossary(assignment)
        fixed = tokens(prompt("read") + self._background)
        room = model.prompt_budget - fixed
        self._lead_in = min(LEAD_IN_TOKENS, room // 8)
        self._size = min(MAX_WINDOW_TOKENS, room * 3 // 4)
        self._largest = max(self._size, room - _GLOSSARY_TOKENS)
        # A short game is cheap to review, however rich it is.
        is_short = sum(tokens(turn.text) for turn in assignment.turns) < self._size
        self._allowed = MAX_WINDOW_TOKENS // TOKENS_A_CLAIM if is_short else 0
        if self._size < MIN_WINDOW_TOKENS:
            raise LoreError(
                f"The instructions and your setting take {fixed:,} tokens, which leaves no room in "
                f"a prompt of {model.prompt_budget:,}. Raise models.primary_context_window (and "
                "the server's own) or preamble.budget_fraction, or shorten .wiki-context.yaml."
            )

    def read(self) -> list[Outcome]:
        turns = self._assignment.turns
        longest = min(self._size // 3, 500)
        windows: list[Window] = []
        for number, passage in enumerate(self._assignment.passages or [range(len(turns))]):
            earlier = lines_of(turns, range(max(passage.start - 40, 0), passage.start), longest)
            lines = lines_of(turns, passage, longest)
            for run in cut(lines, self._size_for(lines)):
                before = [*earlier, *lines[max(run.start - 40, 0) : run.start]]
                windows.append(
                    Window(lines[run.start : run.stop], before, number, len(windows) + 1)
                )
        return [outcome for found in self._model.each(self._read, windows) for outcome in found]

    def _size_for(self, lines: Sequence[PromptLine]) -> int:
        if not self._model.transport.is_by_hand:
            return self._size
        share = sum(line.size for line in lines) // MOST_TRIPS * 11 // 10
        return min(max(self._size, share), self._largest)

    def _read(self, window: Window, halvings: int = 0) -> list[Outcome]:
        can_split = len(window.lines) > 1 and halvings < MAX_HALVINGS
        question = self._question(window, can_split)
        try:
            if tokens(question.system + question.user) > self._model.prompt_budget:
                raise TooLongError("This does not fit models.primary_context_window.")
            return [(window, self._model.ask(question))]
        except TooLongError as error:
            if not can_split:
                return [(window, error)]
        except CallError as error:
            return [(window, error)]
        middle = len(window.lines) // 2
        first = replace(window, lines=window.lines[:middle])
        second = replace(window, lines=window.lines[middle:], before=[*window.before, *first.lines])
        return [*self._read(first, halvings + 1), *self._read(second, halvings + 1)]

    def _question(self, window: Window, can_split: bool) -> Question[WindowReading]:
        before = [line.text for line in lead_in(window.before, self._lead_in)]
        spoken = [line.text for line in window.lines]
        players = [speaker.character or "" for speaker in self._assignment.speakers]
        glossary = self._glossary.for_window("\n".join([*before, *spoken]), players)
        usual = sum(line.size for line in window.lines) // TOKENS_A_CLAIM
        most = max(usual, self._allowed)
        guide = (
            f"If this is a game, give at most {most} claims, those that matter most, and fewer "
            "for a fight. Notes and reference text may need far more."
        )
        user = self._background + glossary + fenced("length", [guide] if usual > 5 else [])
        user += fenced("lead_in", before) + fenced("transcript", spoken)
        reply = 600 + usual * 3 * _CLAIM_TOKENS // 2
        job = self._assignment
        check = partial(_check_origin, window) if self._model.transport.is_by_hand else None
        return Question(
            prompt("read"),
            user,
            WindowReading,
            reply,
            job.attempt,
            check,
            can_split,
            label=f"{slugify(job.source.title)[:40]}-read-{window.number}",
            identity=str([spoken[0], spoken[-1], job.hint, job.focus]),
        )


def _check_origin(window: Window, reply: WindowReading) -> None:
    """A few bad quotes are flagged later. A reply with hardly a good one is about other lines."""
    said = " ".join(words(" ".join(line.text for line in window.lines)))
    quotes = [words(claim.quote) for claim in reply.claims]
    found = sum(
        any(" ".join(quote[at : at + 5]) in said for at in range(max(len(quote) - 4, 1)))
        for quote in quotes
    )
    signs = [
        found * 4 < len(quotes),
        not any(claim.first_turn - 1 in window.turns for claim in reply.claims),
    ]
    if any(signs) if len(quotes) > 2 else all(signs):
        raise ValueError("it seems to answer another prompt: it cites lines that this one lacks")
