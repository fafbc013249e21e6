"""Cuts turns into sentences, which may run across caption cues but never across speakers."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from auto_lorebook.lore.names import word_spans, words
from auto_lorebook.lore.transcript import Turn

LONGEST_SENTENCE = 90  # words; anything longer has lost its punctuation
RUN_ON_WORDS = range(12, 33)  # where a run of unpunctuated words may be cut
LONGEST_PAUSE = 4.0  # seconds between two cues of one sentence

LONGEST_CUE = 8.0  # seconds; captions that stay up longer were cut by sense, not to fit a line

_DANGLING = frozenset({"a", "an", "the", "of", "to", "in", "and", "is", "was", "has", "with", "by"})
_END = re.compile(
    r"""(?<![.!?…])[.!?…]+["”’')\]*_]*(?=\s|$)|[。！？]+[」”]?|--["”]?(?=\s+["“A-Z])"""
)
_CLOSED = re.compile(r"""[.!?…。！？]["”’')\]*_」]*$""")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Mt|Lt|Sgt|Capt|Prof|vs|e\.g|i\.e|[A-HJ-Z])\.$")
_QUOTE_MARK = re.compile('["“”«»]')
_CLAUSE_STARTS = frozenset({"and", "but", "so", "okay", "now", "then", "you", "he", "she", "they"})


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    start: int  # in `Script.text`
    words: list[str]
    turn: int  # where it starts
    speech: int  # sentences that one speaker says in one go share this number
    in_quotes: bool  # whether a quotation was open before it began

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def reduced_to(self, text: str) -> "Sentence":
        return self if text == self.text else replace(self, text=text, words=words(text))

    def quoted_at(self, offset: int) -> bool:
        return self.in_quotes != bool(len(_QUOTE_MARK.findall(self.text, 0, offset)) % 2)


class Script:
    """A source as one text, with its sentences. No sentence crosses the edge of a passage."""

    def __init__(self, turns: Sequence[Turn], passages: Sequence[range] = ()) -> None:
        self.turns = turns
        self.text = " ".join(turn.text for turn in turns)
        self._starts = [0, *accumulate(len(turn.text) + 1 for turn in turns)]
        self.cased = _is_cased(self.text)
        self.punctuated = len(_END.findall(self.text)) * 60 > self.text.count(" ")
        self.is_notes = self.punctuated and all(
            turn.speaker is None and turn.start is None for turn in turns
        )
        self._edges = {edge for passage in passages for edge in (passage.start, passage.stop)}
        self.sentences = [
            sentence for speech in self._speeches() for sentence in self._sentences(speech)
        ]
        self.size = sum(len(sentence.words) for sentence in self.sentences)

    def turn_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def is_parted(self, sentence: Sentence, following: Sentence) -> bool:
        """Whether no quote may hold both: a heading, a whisper or a passage's edge is between."""
        one, other = self.turns[sentence.turn], self.turns[following.turn]
        edge = not self._edges.isdisjoint(range(sentence.turn + 1, following.turn + 1))
        return edge or one.heading or other.heading or one.secret != other.secret

    def _speeches(self) -> Iterator[range]:
        first = 0
        for at in range(1, len(self.turns) + 1):
            last = at == len(self.turns)
            if last or at in self._edges or not self._runs_on(self.turns[at - 1], self.turns[at]):
                yield range(first, at)
                first = at

    def _runs_on(self, turn: Turn, following: Turn) -> bool:
        if turn.heading or following.heading or turn.secret != following.secret:
            return False
        if following.speaker not in (None, turn.speaker) or _CLOSED.search(turn.text[-8:]):
            return False
        if turn.start is None or following.start is None:
            return self.cased and following.speaker is None and following.text[:1].islower()
        if turn.end is None:  # only the time that its words would take says whether it paused
            return following.start - turn.start <= LONGEST_CUE + turn.text.count(" ")
        last_word = turn.text.rpartition(" ")[2].lower()
        whole = not self.punctuated and turn.end - turn.start > LONGEST_CUE
        return following.start - turn.end <= LONGEST_PAUSE and (last_word in _DANGLING or not whole)

    def _sentences(self, speech: range) -> Iterator[Sentence]:
        begin, finish = self._starts[speech.start], self._starts[speech.stop] - 1
        in_quotes = False
        for low, high in _punctuated(self.text, begin, finish):
            for start, end in self._pieces(low, high):
                raw = self.text[start:end]
                start += len(raw) - len(raw.lstrip())
                if parts := words(raw):
                    turn = self.turn_at(start)
                    yield Sentence(raw.strip(), start, parts, turn, speech.start, in_quotes)
                in_quotes ^= bool(len(_QUOTE_MARK.findall(raw)) % 2)

    def _pieces(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """A sentence as it is, or a run-on cut where a cue or a clause seems to begin."""
        text = self.text[start:end]
        longest = LONGEST_SENTENCE if self.punctuated else RUN_ON_WORDS.stop
        spans = word_spans(text) if len(text) > longest else []
        done, at = start, 0
        while len(spans) - at > longest:
            at = max(
                (at + size for size in RUN_ON_WORDS),
                key=lambda cut: self._seam(start + spans[cut][0], start + spans[cut][1]),
            )
            yield done, start + spans[at][0]
            done = start + spans[at][0]
        yield done, end

    def _seam(self, start: int, end: int) -> int:
        opens_cue = self._starts[self.turn_at(start)] == start
        opens_clause = self.text[start:end].lower() in _CLAUSE_STARTS
        return 2 * opens_clause + opens_cue + 3 * (self.text[start - 2] in ",;")


def _punctuated(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for found in _END.finditer(text, start, end):
        stop = found.end()
        trails_on = found[0] != "." and text[stop + 1 : stop + 2].islower()
        if not trails_on and not _ABBREVIATION.search(text, max(start, stop - 6), stop):
            yield start, stop
            start = stop
    yield start, end


def _is_cased(text: str) -> bool:
    """Whether capitals mean anything here: not in lower-case captions, nor in upper-case ones."""
    tokens = [token for token in text.split() if token[0].isalpha() and len(token) > 1]
    capitals = sum(token[0].isupper() and not token.startswith(("I'", "I’")) for token in tokens)
    return capitals * 200 > len(tokens) and sum(map(str.isupper, tokens)) < 0.8 * len(tokens)
