"""Cuts a source into segments where its vocabulary changes, and gives each a title."""

import math
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise, takewhile

from auto_lorebook.engines.offline.names.name_finder import SourceNames
from auto_lorebook.engines.offline.names.subjects import Subject
from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness
from auto_lorebook.engines.offline.text.sentences import Script
from auto_lorebook.engines.offline.text.speakers import Speakers
from auto_lorebook.lore.claim import RECAP
from auto_lorebook.lore.names import name_key

TABLE_TALK = "Table talk"
WORDS_PER_SEGMENT = 1500
WORDS_PER_SHORT_SEGMENT = 400  # until a source has `FEW_SEGMENTS`
FEW_SEGMENTS = 5
SHORTEST_GAME = 1200  # words
BLOCK = 60  # words between the places that are weighed for a cut
WINDOW = 6  # blocks compared on either side of a cut


class Topics:
    def __init__(
        self, script: Script, table: Speakers, source_names: SourceNames, lexicon: Lexicon
    ) -> None:
        self._script, self._table, self._source_names, self._lexicon = (
            script,
            table,
            source_names,
            lexicon,
        )
        self._turn_of = [sentence.turn for sentence in script.sentences]
        sizes = [0] * len(script.turns)
        # A cut before these turns would fall inside a sentence.
        self._unbroken: set[int] = set()
        for sentence in script.sentences:
            sizes[sentence.turn] += len(sentence.words)
            self._unbroken.update(range(sentence.turn + 1, script.turn_at(sentence.end - 1) + 1))
        self._words_before = [0, *accumulate(sizes)]
        self._overall = Counter(word for s in script.sentences for word in s.words)

    @property
    def is_a_game(self) -> bool:
        """As against a document, or a snatch of talk too short to have scenes."""
        turns = self._script.turns
        is_spoken = any(turn.speaker or turn.start is not None for turn in turns)
        return is_spoken and self._script.size >= SHORTEST_GAME

    def cut(self, quoted: Sequence[range]) -> list[range]:
        """Runs of turns that cover the source. Each `quoted` run stays within one."""
        turns = self._script.turns
        whole = {turn for run in quoted for turn in run[1:]}
        headings = [
            n for n in range(1, len(turns)) if turns[n].heading and not turns[n - 1].heading
        ]
        if recap := self._recap_turns():
            edges = {recap.start, recap.stop} - whole - self._unbroken - {0, len(turns)}
            headings = sorted({*headings, *edges})
        size = self._script.size
        short = min(FEW_SEGMENTS, size // WORDS_PER_SHORT_SEGMENT)
        target = size / max(1, short, round(size / WORDS_PER_SEGMENT))
        cuts = []
        for low, high in pairwise([0, *headings, len(turns)] if turns else []):
            cuts += [low, *self._inner_cuts(range(low, high), target, whole)]
        return [range(low, high) for low, high in pairwise([*cuts, len(turns)])]

    def _recap_turns(self) -> range:
        """The recap is a segment by itself, so that no scene retells it."""
        recap, script = self._table.recap, self._script
        if not (recap and self.is_a_game):
            return range(0)
        return range(script.sentences[recap[0]].turn, script.sentences[recap[-1]].turn + 1)

    def _inner_cuts(self, turns: range, target: float, whole: set[int]) -> list[int]:
        before = self._words_before
        wanted = round((before[turns.stop] - before[turns.start]) / max(target, 1)) - 1
        if wanted < 1:
            return []
        edges = self._block_edges(turns, whole)
        blocks = [self._vocabulary(range(low, high)) for low, high in pairwise(edges)]
        shifts = {edges[at]: self._shift(blocks, at, edges[at]) for at in range(1, len(blocks))}
        cuts = [turns.start, turns.stop]
        for turn in sorted(shifts, key=lambda turn: -shifts[turn]):
            at = bisect_left(cuts, turn)
            room = min(before[turn] - before[cuts[at - 1]], before[cuts[at]] - before[turn])
            if room >= 0.5 * target and len(cuts) - 2 < wanted:
                insort(cuts, turn)
        return cuts[1:-1]

    def _block_edges(self, turns: range, whole: set[int]) -> list[int]:
        edges, before = [turns.start], self._words_before
        for turn in turns:
            size = before[turn] - before[edges[-1]]
            # Unpunctuated captions may have no clean place at all.
            clean = turn not in self._unbroken or size >= 3 * BLOCK
            if size >= BLOCK and clean and turn not in whole:
                edges.append(turn)
        return [*edges, turns.stop]

    def _sentences(self, turns: range) -> range:
        return range(*(bisect_left(self._turn_of, turn) for turn in (turns.start, turns.stop)))

    def _vocabulary(self, turns: range) -> Counter[str]:
        sentences = (self._script.sentences[n] for n in self._sentences(turns))
        return Counter(w for s in sentences for w in s.words if len(w) > 2 and commonness(w) < 5.2)

    def _shift(self, blocks: Sequence[Counter[str]], at: int, turn: int) -> float:
        """How little the words before a cut share with those after it."""
        left = {word for block in blocks[max(0, at - WINDOW) : at] for word in block}
        right = {word for block in blocks[at : at + WINDOW] for word in block}
        shared = len(left & right) / math.sqrt(max(len(left) * len(right), 1))
        first, asides = bisect_left(self._turn_of, turn), self._table.asides
        leaves_game = (first - 6 in asides) != (first + 6 in asides)
        return 1 - shared + 0.2 * leaves_game

    def title(self, turns: range) -> str:
        headings = list(takewhile(lambda n: self._script.turns[n].heading, turns))
        if headings:
            return self._script.turns[headings[-1]].text.strip("#* ") or "Untitled"
        numbers = self._sentences(turns)
        played = [n for n in numbers if n not in self._table.asides]
        recap = bool(self._table.recap) and self._table.recap.start in numbers
        if 2 * len(played) < len(numbers) and not recap:
            return TABLE_TALK
        uses = Counter(use.subject for n in played for use in self._source_names.uses.get(n, ()))
        # Those who are in every scene say little about this one.
        ranked = sorted(uses, key=lambda subject: -(uses[subject] ** 1.7) / len(subject.uses))
        names = ", ".join(subject.name for subject in ranked[:3])
        if recap:
            return f"{RECAP}: {names}" if names else RECAP
        named = {word for subject in uses for key in subject.spellings for word in key.split()}
        themes = ", ".join(self._themes(turns, named))
        dice = sum(
            bool(self._lexicon.dice_talk.found(self._script.sentences[n].words)) for n in numbers
        )
        if dice > 10 and dice > 0.14 * len(numbers):
            return f"Fight: {names or themes}"
        return f"{names} ({themes})" if names and themes else names or themes.capitalize() or "Talk"

    def cast(self, turns: range) -> tuple[list[Subject], list[Subject]]:
        """The characters who speak or whom the narrator dwells on, and all else that is named."""
        script, table = self._script, self._table
        played = [n for n in self._sentences(turns) if n not in table.asides]
        uses = [use for n in played for use in self._source_names.uses.get(n, ())]
        narrated = Counter(
            use.subject
            for use in uses
            if table.narrates(sentence := script.sentences[use.sentence])
            and not sentence.quoted_at(use.start)
        )
        labels = {script.turns[n].speaker for n in turns} - {None}
        speaking = {name_key(table.character(label) or label) for label in filter(None, labels)}
        present = [
            subject
            for subject in self._source_names.subjects
            if subject.category == "characters"
            and (narrated[subject] > 1 or not speaking.isdisjoint(subject.spellings))
        ]
        return present, [s for s in dict.fromkeys(use.subject for use in uses) if s not in present]

    def _themes(self, turns: range, named: set[str]) -> list[str]:
        here = self._vocabulary(turns)
        scores = {
            word: count**2 / self._overall[word] * (2 if self._lexicon.kind(word) else 1)
            for word, count in here.items()
            if count > 2 and word not in named and not self._lexicon.never_a_name(word)
        }
        return sorted(scores, key=lambda word: -scores[word])[:2]
