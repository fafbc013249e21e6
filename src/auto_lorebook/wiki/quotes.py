"""Finds a quote in a source, and gives it back in the source's own words."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from auto_lorebook.lore.corrections import Corrections
from auto_lorebook.lore.names import word_spans, words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.lore.wording import sentences

if TYPE_CHECKING:
    from auto_lorebook.lore.proposal import Match

_NEARBY_TURNS = 3
_CLOSE_ENOUGH = 80
_FEWEST_WORDS_FOR_CLOSE = 4
_PLACES_TRIED = 20
_LONGEST_BRIDGE = 700
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_LABEL = re.compile(r"\n[^\n]+?: ")


def unlabelled(quote: str) -> str:
    """The words of a stored quote, on one line, without the labels that an exchange has."""
    return one_line(_LABEL.sub(" ", quote))


@dataclass(frozen=True)
class Quote:
    text: str
    turns: range
    start: int  # where it begins in its first turn
    end: int  # where it ends in its last
    match: "Match"

    def span_in(self, number: int, turn: Turn) -> tuple[int, int]:
        """Where it stands in the text of one of its turns."""
        start = self.start if number == self.turns[0] else 0
        return start, self.end if number == self.turns[-1] else len(turn.text)


class Quotes:
    """Searches the text with corrections applied, since that is what engines and people quote."""

    def __init__(self, turns: Sequence[Turn], corrections: Corrections | None = None) -> None:
        self.turns = turns
        self._corrections = corrections or Corrections()
        self._texts = [self._corrections.apply(turn.text) for turn in turns]
        self._joined = " ".join(self._texts)
        self._starts = [0, *accumulate(len(text) + 1 for text in self._texts)]

    @cached_property
    def vocabulary(self) -> dict[str, list[int]]:
        """The turns in which each word is said."""
        found: dict[str, list[int]] = {}
        for number, text in enumerate(self._texts):
            for word in set(words(text)):
                found.setdefault(word, []).append(number)
        return found

    def around(self, turns: range, reach: int) -> str:
        return self._joined[slice(*self._bounds(turns, reach))]

    def offset(self, turn: int) -> int:
        """How many characters are said before a turn."""
        return self._starts[min(turn, len(self._texts))]

    def within(self, quote: Quote, before: int, after: int) -> str:
        """The quote with so many characters of the source on either side."""
        start = self._starts[quote.turns[0]] + quote.start
        return self._joined[
            max(start - before, 0) : self._starts[quote.turns[-1]] + quote.end + after
        ]

    def exact(self, quote: str, near: range) -> Quote | None:
        """The same characters: in the cited turns, near them, or anywhere."""
        quote = one_line(quote)
        places = [self._bounds(near, 0), self._bounds(near, _NEARBY_TURNS)] if near else []
        for low, high in [*places, (0, len(self._joined))] if quote else ():
            if (at := self._joined.find(quote, low, high)) >= 0:
                return self._quote(at, at + len(quote), "exact")
        return None

    def everywhere(self, quote: str) -> list[Quote]:
        """Each place that has the same words, whatever the case or punctuation."""
        pattern = r"\W*".join(re.escape(quote[start:end]) for start, end in word_spans(quote))
        found = re.finditer(rf"{pattern}[.!?]?", self._joined, re.IGNORECASE) if pattern else ()
        return [self._quote(*place.span(), "exact") for place in found]

    def find(self, quote: str, near: range) -> Quote | None:
        """The best match near the cited turns, or failing that anywhere."""
        exact, wanted = self.exact(quote, near), words(quote)
        if not exact and (bridged := self._bridged(quote, near)):
            return bridged
        if exact and (not near or abs(exact.turns.start - near.start) <= len(near) + _NEARBY_TURNS):
            return exact
        nearby = self._closest(wanted, [self._bounds(near, _NEARBY_TURNS)]) if near else None
        if exact and not (nearby and nearby.match == "exact"):
            return exact
        return nearby or self._closest(wanted, list(self._likely_places(wanted, len(quote))))

    def _bridged(self, quote: str, near: range) -> Quote | None:
        """For a quote with words left out: all that it spans, or if that is long, its best part."""
        pieces = [piece for piece in _ELLIPSIS.split(quote) if len(words(piece)) > 1]
        if len(pieces) < 2:
            return None
        found = [self.find(piece, near) for piece in pieces]
        if not (parts := sorted(filter(None, found), key=lambda q: (q.turns.start, q.start))):
            return None
        first, last = parts[0], max(parts, key=lambda q: (q.turns.stop, q.end))
        is_exact = all(part and part.match == "exact" for part in found)
        turns = range(first.turns.start, last.turns.stop)
        whole = self.cut(turns, first.start, last.end, "exact" if is_exact else "close")
        if len(whole.text) <= _LONGEST_BRIDGE:
            return whole
        return replace(max(parts, key=lambda part: len(part.text)), match=whole.match)

    def sentence_around(self, quote: Quote) -> Quote:
        if quote.turns[1:]:
            return quote
        ends = [0, *accumulate(map(len, sentences(self.turns[quote.turns.start].text)))]
        start = max(at for at in ends if at <= quote.start)
        end = min(at for at in ends if at >= quote.end)
        whole = self.cut(quote.turns, start, end, quote.match)
        whole = self.cut(quote.turns, start, start + len(whole.text.rstrip()), quote.match)
        return whole if len(whole.text) <= _LONGEST_BRIDGE else quote

    def as_exchange(self, quote: Quote) -> str:
        """Its words, with a new line and a label wherever someone else begins to speak."""
        text = ""
        for n in quote.turns:
            turn = self.turns[n]
            if said := turn.text[slice(*quote.span_in(n, turn))]:
                is_new = turn.speaker and turn.speaker != self.turns[n - 1].speaker
                text += f"\n{turn.speaker}: " if text and is_new else " " if text else ""
                text += said
        return text

    def cut(self, turns: range, start: int, end: int, match: "Match") -> Quote:
        texts = [self.turns[n].text for n in turns]
        texts[-1] = texts[-1][:end]
        texts[0] = texts[0][start:]
        return Quote(" ".join(texts), turns, start, end, match)

    def _bounds(self, turns: range, reach: int) -> tuple[int, int]:
        last = len(self._texts)
        low, high = min(max(turns.start - reach, 0), last), min(max(turns.stop + reach, 0), last)
        return self._starts[low], self._starts[high]

    def _likely_places(self, wanted: list[str], length: int) -> Iterator[tuple[int, int]]:
        """Around the turns that hold the quote's rarest words, so a long source is not scanned."""
        said = sorted(filter(None, map(self.vocabulary.get, dict.fromkeys(wanted))), key=len)
        votes = Counter(number for turns in said[:6] for number in turns[:2000])
        for number, _ in votes.most_common(_PLACES_TRIED):
            yield max(self._starts[number] - length, 0), self._starts[number + 1] + length

    def _closest(self, wanted: list[str], places: list[tuple[int, int]]) -> Quote | None:
        found = [hit for low, high in places if wanted and (hit := self._align(wanted, low, high))]
        if not found:
            return None
        score, start, end = max(found, key=lambda hit: hit[0])
        if score < 100 and len(wanted) < _FEWEST_WORDS_FOR_CLOSE:
            return None
        end += self._joined[end : end + 1] in tuple(".!?。")
        return self._quote(start, end, "exact" if score == 100 else "close")

    def _align(self, wanted: list[str], low: int, high: int) -> tuple[float, int, int] | None:
        """Compares words alone, so that case, accents and punctuation cost nothing."""
        from rapidfuzz import fuzz

        text = self._joined[low:high]
        said, needle = words(text), " ".join(wanted)
        plain = " ".join(said)
        hit = fuzz.partial_ratio_alignment(needle, plain, score_cutoff=_CLOSE_ENOUGH)
        if hit is None or not said:
            return None
        begin = hit.dest_start + (plain[hit.dest_start] == " ")
        first, last = plain.count(" ", 0, begin), plain.count(" ", 0, hit.dest_end - 1)

        def score(span: tuple[int, int]) -> float:
            return fuzz.ratio(needle, " ".join(said[span[0] : span[1] + 1]))

        # The match is as long as the quote; the source's words for it may be more or fewer.
        starts = range(max(first - 4, 0), min(first + 3, len(said)))
        first = max(starts, key=lambda at: score((at, last)))
        ends = range(max(last - 2, first), min(max(last, first) + 5, len(said)))
        last = max(ends, key=lambda at: score((first, at)))
        if score((first, last)) < _CLOSE_ENOUGH:
            return None
        spans, likeness = word_spans(text), score((first, last))
        if likeness < 100:  # a near match must not pick up a stray word from the next turn
            homes = [bisect_right(self._starts, low + at) for at, _ in spans[first : last + 1]]
            first += len(homes) > 4 and homes[0] != homes[1]
            last -= len(homes) > 4 and homes[-1] != homes[-2]
        return likeness, low + spans[first][0], low + spans[last][1]

    def _quote(self, start: int, end: int, match: "Match") -> Quote:
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1
        begin, finish = start - self._starts[first], end - self._starts[last]
        begin = self._corrections.original_span(self.turns[first].text, begin, begin)[0]
        finish = self._corrections.original_span(self.turns[last].text, finish, finish)[1]
        return self.cut(range(first, last + 1), begin, finish, match)
