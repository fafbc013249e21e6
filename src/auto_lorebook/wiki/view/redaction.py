"""Keeps the words that secrets quote out of a view's passages and quotes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from auto_lorebook.lore.entity import Citation
from auto_lorebook.lore.names import words
from auto_lorebook.lore.transcript import Turn, turns_at
from auto_lorebook.lore.wording import sentences
from auto_lorebook.wiki.quotes import Quotes, unlabelled

_GAP = "[…]"
# Two quotes that share a run of this many words come from the same breath.
_RUN = 4


def _runs(text: str) -> set[tuple[str, ...]]:
    said = words(text)
    return {tuple(said[at : at + _RUN]) for at in range(len(said) - _RUN + 1)}


def overlaps(citation: Citation, secrets: Sequence[Citation]) -> bool:
    quote = unlabelled(citation.raw_transcript_span or "")
    said, runs = f" {' '.join(words(quote))} ", _runs(quote)
    for secret in secrets:
        span = unlabelled(secret.raw_transcript_span or "")
        hidden = f" {' '.join(words(span))} "
        if not span and secret.locator == citation.locator:
            return True
        if span and (hidden in said or said in hidden or runs & _runs(span)):
            return True
    return False


def redacted(
    turns: Sequence[Turn],
    secrets: Sequence[Citation],
    gives_away: Callable[[str], bool],
    retells: Callable[[str], bool],
) -> list[Turn]:
    """The same turns in the same places. One that must go entirely is left with no text."""
    quotes = Quotes(turns)
    cuts: dict[int, list[tuple[int, int]]] = {}
    for secret in secrets:
        cited, span = turns_at(turns, secret.locator), unlabelled(secret.raw_transcript_span or "")
        found = quotes.everywhere(span)
        for quote in found:
            for n in quote.turns:
                cuts.setdefault(n, []).append(quote.span_in(n, turns[n]))
        if not found:
            near = quotes.find(span, cited)
            for n in (*cited, *(near.turns if near else ())):
                cuts[n] = [(0, len(turns[n].text))]
    for pieces in _sentences(turns):
        if retells(" ".join(turns[n].text[start:end] for n, start, end in pieces)):
            for n, start, end in pieces:
                cuts.setdefault(n, []).append((start, end))
    texts = [_without(turn.text, cuts.get(n, [])) for n, turn in enumerate(turns)]
    naming = {n for n, turn in enumerate(turns) if gives_away(f"{turn.speaker or ''} {texts[n]}")}
    # A caption may end half way through a name.
    seams = (n for n in range(1, len(turns)) if not {n - 1, n} & naming)
    split = [n for n in seams if gives_away(f"{texts[n - 1][-80:]} {texts[n][:80]}")]
    naming.update(split, (n - 1 for n in split))
    return [
        replace(turn, text="", speaker=None)
        if turn.secret or n in naming or not words(texts[n])
        else replace(turn, text=texts[n])
        for n, turn in enumerate(turns)
    ]


def _sentences(turns: Sequence[Turn]) -> Iterator[list[tuple[int, int, int]]]:
    """Where each stands, by turn. Captions cut sentences, so each seam is offered as one too."""
    unfinished: list[tuple[int, int, int]] = []
    for n, turn in enumerate(turns):
        start = 0
        for said in sentences(turn.text):
            piece = (n, start, start + len(said.rstrip()))
            yield [piece]
            if unfinished and start == 0 and turn.speaker == turns[n - 1].speaker:
                yield [*unfinished, piece]
            unfinished = [piece] if said[-1:].isalnum() or said.endswith(",") else []
            start += len(said)


def _without(text: str, cuts: list[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(cuts):
        pieces += [text[done:start], _GAP] if start >= done else []
        done = max(done, end)
    return "".join([*pieces, text[done:]])
