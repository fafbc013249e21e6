"""Passages of a source that a person picks out, by line or by searching, to be cited."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from textwrap import wrap
from typing import NamedTuple

from auto_lorebook.lore.entity import Citation
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo, people_heard
from auto_lorebook.lore.transcript import locator, turns_at
from auto_lorebook.lore.wording import key_words, sentences, shortened
from auto_lorebook.wiki.quotes import Quote, Quotes, unlabelled
from auto_lorebook.wiki.wiki import Wiki

LONGEST_QUOTE = 2000  # characters
_LONGEST_ROW = 240  # a longer turn is picked by the sentence
_LONGEST_PIECE = 480  # of a sentence, since some captions have no full stops
_MOST_MATCHES = 200


@dataclass(frozen=True)
class Passage:
    citation: Citation
    secret: bool  # some of it was whispered or hidden


class Row(NamedTuple):
    """A turn, or one sentence of a long turn: the least that can be picked."""

    turn: int
    start: int
    end: int


class Passages:
    def __init__(self, wiki: Wiki, info: SourceInfo) -> None:
        self.info, self.turns = info, wiki.sources.turns(info)
        if not self.turns:
            raise LoreError(f"{info.title} has no lines to quote.")
        self.speakers = [*info.context.speakers, *wiki.context().recurring_speakers]
        self._corrections = wiki.sources.corrections(info)
        self._narrator = wiki.sources.sidecar(info.source_id).default_speaker
        self.quotes = Quotes(self.turns, self._corrections)

    def at_lines(self, lines: tuple[int, int], words: str | None = None) -> Passage:
        """All that is said on those lines of the file, or only `words` of it."""
        low, high = self.turns[0].line, max(self.turns[-1].line, self.turns[-1].last_line)
        where = f"lines {lines[0]}-{lines[1]}"
        turns = turns_at(self.turns, where)
        # A file may end in blank lines, so a range may run a little past the last turn.
        if not turns or lines[0] < 1 or lines[1] > high + 2:
            problem = "Those lines are not all there" if turns else "Nothing is said there"
            raise LoreError(
                f"{problem}. {self.info.title} has lines {low} to {high}, which "
                f"`auto-lorebook sources show {self.info.source_id}` numbers."
            )
        if words is None:
            whole = self.quotes.cut(turns, 0, len(self.turns[turns[-1]].text), "exact")
            return self._passage(whole, "Give fewer lines, or pick the words with --quote.")
        found = Quotes(self.turns[turns.start : turns.stop], self._corrections).everywhere(words)
        found = found or Quotes(self.turns[turns.start : turns.stop]).everywhere(words)
        if not found:
            raise LoreError(
                f'"{shortened(words, 60)}" is not said on {where}. Copy the words from '
                f"`auto-lorebook sources show {self.info.source_id}`."
            )
        own = turns[found[0].turns.start : found[0].turns.stop]
        quote = self.quotes.cut(own, found[0].start, found[0].end, "exact")
        return self._passage(quote, "Give fewer words.")

    def of_rows(self, chosen: range) -> Passage:
        first, last = self.rows[chosen[0]], self.rows[chosen[-1]]
        quote = self.quotes.cut(range(first.turn, last.turn + 1), first.start, last.end, "exact")
        return self._passage(quote, "Choose fewer lines.")

    def _passage(self, quote: Quote, remedy: str) -> Passage:
        if len(quote.text) > LONGEST_QUOTE:
            raise LoreError(
                f"That is {len(quote.text):,} characters, and a quote holds at most "
                f"{LONGEST_QUOTE:,}. {remedy}"
            )
        turns = self.turns[quote.turns.start : quote.turns.stop]
        citation = Citation(
            source_id=self.info.source_id,
            locator=locator(turns),
            speaker=people_heard(turns, self.speakers) or self._narrator,
            raw_transcript_span=self.quotes.as_exchange(quote),
        )
        return Passage(citation, any(turn.secret for turn in turns))

    def quote_of(self, citation: Citation) -> Quote | None:
        near = turns_at(self.turns, citation.locator)
        span = self._corrections.apply(unlabelled(citation.raw_transcript_span or ""))
        return self.quotes.find(span, near) if span else None

    @cached_property
    def rows(self) -> list[Row]:
        rows = []
        for number, turn in enumerate(self.turns):
            pieces, end = [turn.text], 0
            if len(turn.text) > _LONGEST_ROW:
                parts = sentences(turn.text)
                pieces = [p for s in parts for p in wrap(s, _LONGEST_PIECE, break_on_hyphens=False)]
            for piece in pieces:
                start = max(turn.text.find(piece, end), end)
                end = start + len(piece)
                rows.append(Row(number, start, end))
        return rows

    def text(self, row: Row) -> str:
        return self.turns[row.turn].text[row.start : row.end]

    def rows_of(self, quote: Quote) -> range:
        begin, finish = (quote.turns[0], quote.start), (quote.turns[-1], quote.end)
        inside = [
            number
            for number, row in enumerate(self.rows)
            if (row.turn, row.end) > begin and (row.turn, row.start) < finish
        ]
        return range(inside[0], inside[-1] + 1) if inside else range(1)

    def row_at(self, line: int) -> int:
        """The first row on that line or after it; or else the last."""
        turns = (self.turns[row.turn] for row in self.rows)
        reached = (n for n, turn in enumerate(turns) if max(turn.line, turn.last_line) >= line)
        return next(reached, len(self.rows) - 1)

    @cached_property
    def _searched(self) -> list[tuple[str, set[str]]]:
        """Each row as it was heard and as it is corrected, so that either spelling finds it."""
        texts = (f"{text}\n{self._corrections.apply(text)}" for text in map(self.text, self.rows))
        return [(text.casefold(), key_words(text)) for text in texts]

    def search(self, query: str) -> list[int]:
        """Rows, best first: those with the very phrase, then by its names and rare words."""
        wanted, phrase = key_words(query), " ".join(query.casefold().split())
        uses = Counter(word for _, said in self._searched for word in said & wanted)
        names = key_words(" ".join(word for word in query.split() if word[0].isupper()))
        weight = {
            word: math.log(1 + len(self.rows) / times) * (2 if word in names else 1)
            for word, times in uses.items()
        }
        scores = [
            (phrase in text, round(sum(weight[word] for word in said & wanted), 6))
            for text, said in self._searched
        ]
        hits = (number for number, score in enumerate(scores) if any(score))
        return sorted(hits, key=scores.__getitem__, reverse=True)[:_MOST_MATCHES]
