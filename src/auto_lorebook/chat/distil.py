"""Fills memory's upper layers: turns into facts, facts into scenarios, scenarios into a core."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from auto_lorebook.chat.heuristics import worth_keeping
from auto_lorebook.chat.memory import MAX_NOTE, Memory
from auto_lorebook.chat.notes import Kind, Note
from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import gist, tokens
from auto_lorebook.providers.faults import CallError, StopError
from auto_lorebook.providers.schemas import A, Answer

if TYPE_CHECKING:
    from auto_lorebook.providers.model import Model

TURNS_PER_SIFTING = 4
FACTS_PER_SCENARIO = 6
SCENARIOS_PER_CORE = 3

ATOMS: tuple[Kind, ...] = ("fact", "preference")
_BATCH_TOKENS = 3000
_KNOWN_SHOWN = 8
_LONGEST_SUMMARY = 1500


class Atom(Answer):
    kind: Literal["fact", "preference"]
    text: str
    turns: list[int]


class Atoms(Answer):
    notes: list[Atom]


class Summary(Answer):
    sentences: list[str]


class Distiller:
    """A call that fails is done by rule instead. If no call can succeed, the work waits."""

    def __init__(self, memory: Memory, model: "Model | None") -> None:
        self._memory, self._model = memory, model
        self._room = min(_BATCH_TOKENS, model.prompt_budget // 3) if model else _BATCH_TOKENS
        self.warnings: dict[str, None] = {}
        self.is_stopped = False

    @cached_property
    def _known(self) -> set[tuple[str, ...]]:
        return {gist(note.line) for note in self._memory.notes(*ATOMS)}

    def catch_up(self) -> None:
        for batch in self.batches():
            self.keep(batch, self.sift(batch))
        self.summarise()

    def batches(self, coming: Sequence[Note] = ()) -> list[list[Note]]:
        """The turns that are due, with some that are not stored yet, a call's worth at a time."""
        turns = [*self._memory.waiting(["turn"], "sifted"), *coming]
        batches: list[list[Note]] = []
        used = self._room
        for turn in turns if len(turns) >= TURNS_PER_SIFTING else ():
            size = tokens(turn.line) + 2
            if used + size > self._room:
                batches.append([])
                used = 0
            batches[-1].append(turn)
            used += size
        return batches

    def sift(self, batch: list[Note]) -> Atoms | None:
        """What the model finds. It saves nothing and reads no index, so any thread may call it."""
        known = [note.line[:200] for note in self._memory.notes(*ATOMS)[-_KNOWN_SHOWN:]]
        said = [f"{n}. {one_line(t.line)[: self._room * 3]}" for n, t in enumerate(batch, 1)]
        return self._asked("memory-facts", fenced("known", known) + fenced("turns", said), Atoms)

    def keep(self, batch: list[Note], found: Atoms | None) -> None:
        if found is None and self.is_stopped:
            return
        memory = self._memory
        notes = self._by_rule(batch) if found is None else self._as_found(batch, found)
        fresh = {key: note for note in notes if (key := gist(note.line)) not in self._known}
        self._known.update(fresh)
        memory.derive(memory.new("sifted", of=_ids(batch)), batch, list(fresh.values()))

    def _by_rule(self, batch: list[Note]) -> Iterator[Note]:
        for turn in batch:
            for kind, text in worth_keeping(self._memory.canon, turn):
                yield self._memory.new(kind, text, speaker=turn.speaker, of=[turn.id])

    def _as_found(self, batch: list[Note], found: Atoms) -> Iterator[Note]:
        for atom in found.notes:
            turns = [batch[n - 1] for n in dict.fromkeys(atom.turns) if 1 <= n <= len(batch)]
            if turns and (text := one_line(atom.text)[:MAX_NOTE]):
                yield self._memory.new(atom.kind, text, of=_ids(turns))

    def summarise(self) -> None:
        self._roll_up(ATOMS, "scenario", FACTS_PER_SCENARIO)
        self._roll_up(["scenario"], "core", SCENARIOS_PER_CORE)

    def _roll_up(self, kinds: Sequence[Kind], into: Kind, size: int) -> None:
        waiting = self._memory.waiting(kinds, into)
        for end in range(size, len(waiting) + 1, size):
            sources = waiting[end - size : end]
            summary = self._summary(into, sources)
            if self.is_stopped:
                return
            self._memory.derive(summary, sources)

    def _summary(self, kind: Kind, sources: list[Note]) -> Note:
        memory = self._memory
        earlier = [n for n in memory.notes("core") if n.summarised][-1:] if kind == "core" else []
        user = fenced("earlier", [note.text for note in earlier])
        user += fenced("notes", [note.line for note in sources])
        written = self._asked(f"memory-{kind}", user, Summary)
        if written and (text := one_line(" ".join(written.sentences))[:_LONGEST_SUMMARY]):
            return memory.new(kind, text, of=_ids([*earlier, *sources]), summarised=True)
        lines = (note.text if kind == "core" else note.line for note in sources)
        share = _LONGEST_SUMMARY // len(sources)
        compiled = " / ".join(f"{line[:share]}…" if len(line) > share else line for line in lines)
        return memory.new(kind, compiled, of=_ids(sources))

    def _asked(self, instructions: str, user: str, shape: type[A]) -> A | None:
        if self._model is None or self.is_stopped:
            return None
        from auto_lorebook.providers.model import Question

        try:
            return self._model.ask(Question(prompt(instructions), user, shape, 200))
        except StopError as error:
            self.is_stopped = True
            self.warnings[f"Memory will be distilled later. {error}"] = None
        except CallError as error:
            self.warnings[f"Some memory was distilled without the model. {error}"] = None
        return None


def _ids(notes: Sequence[Note]) -> list[str]:
    return [note.id for note in notes]
