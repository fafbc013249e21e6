"""Asks whether a source bears a claim out.

Wording proves little: "is no longer of this world" says "is dead". Names, places and figures cannot
be reworded, so those are what is checked.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count

from auto_lorebook.lore.claim import PARTY
from auto_lorebook.lore.entity import Scene
from auto_lorebook.lore.figures import figures, figures_heard
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.lore.source import Speaker
from auto_lorebook.lore.transcript import turns_at
from auto_lorebook.lore.wording import is_common, key_words, particulars, stem
from auto_lorebook.pipeline.reading_claims import ReadClaim
from auto_lorebook.pipeline.routing import Route
from auto_lorebook.wiki.quotes import Quote, Quotes
from auto_lorebook.wiki.wiki import Wiki

NO_QUOTE = "Its quote is not in the source."
UNSUPPORTED = "The quote does not seem to say this."

# How far to listen, in characters before and after a quote.
_CLOSE, _FIGURE, _SCENE = (1000, 600), (1500, 1500), (3000, 1500)
# Claims within this many characters of each other are from one scene.
_NEIGHBOURS = 6000
_MANY_CLAIMS = 6  # that name the town where a game is set, or whom it is about
_ROLL_CALL = 3  # more player characters than this are simply the party
_VOICES = 2  # turns on either side whose speakers are at hand
_CAPITALISED = re.compile(r"\b[^\W\da-z_]\w+")

_PROPER = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*|[A-Z][a-z]{2,}(?: [A-Z][a-z]+)+")


def never_said(name: str) -> str:
    return f'The source never uses the name "{name}".'


def _singular(said: Iterable[str]) -> set[str]:
    return {word.removesuffix("s") for word in said if not is_common(word)}


def _capitalised(text: str) -> set[str]:
    return _singular(words(" ".join(_CAPITALISED.findall(text))))


def _beside(text: str, marks: Collection[str]) -> set[tuple[int, str]]:
    """The telling words just before and after these. Two names that share one fill one place."""
    said = [word for word in words(text) if not is_common(word)]
    is_mark = [word in marks or word.removesuffix("s") in marks for word in said]
    return {
        (side, stem(said[at + side]))
        for at in compress(count(), is_mark)
        for side in (-1, 1)
        if 0 <= at + side < len(said) and not is_mark[at + side]
    }


@dataclass(frozen=True)
class _Named:
    """Someone or something that a claim may name."""

    name: str
    category: str
    marks: frozenset[str]  # the words of all its names
    player: str | None


class Support:
    def __init__(
        self,
        wiki: Wiki,
        quotes: Quotes,
        routes: Sequence[Route],
        claims: Sequence[ReadClaim],
        speakers: Sequence[Speaker],
        scenes: Sequence[Scene] = (),
    ) -> None:
        self._wiki, self._quotes, self._speakers = wiki, quotes, speakers
        self._scenes = [(turns_at(quotes.turns, scene.locator), scene) for scene in scenes]
        self._routes = {route.name: route for route in routes}
        voices = {turn.speaker for turn in quotes.turns} | {s.character for s in speakers}
        self._voice_words = {word for voice in voices for word in words(voice or "")}
        self._by_mark: dict[str, list[_Named]] = {}
        self._by_player: dict[str | None, _Named] = {}
        for named in (self._as_named(route) for route in routes if not _is_a_title(route)):
            self._by_player |= {named.player: named} if named.player else {}
            for mark in named.marks:
                self._by_mark.setdefault(mark, []).append(named)
        texts = " ".join(claim.text for claim in claims)
        self._plain_words = _singular(re.findall(r"\b[a-z]\w+", texts))
        uses = Counter(word for claim in claims for word in _capitalised(claim.text))
        self._in_common = {word for word, times in uses.items() if times > 1}
        self._claimed: dict[_Named, list[tuple[str, int]]] = {}
        for claim in (claim for claim in claims if claim.turns):
            for named in self._named_in(f"{claim.subject}. {claim.text}"):
                place = quotes.offset(claim.turns.start)
                self._claimed.setdefault(named, []).append((claim.id, place))

    def _spellings(self, route: Route) -> list[str]:
        entity = self._wiki.index.entity(route.entity_id) if route.entity_id else None
        return [route.name, *route.aliases, *(entity.names if entity else [])]

    def _as_named(self, route: Route) -> _Named:
        names = self._spellings(route)
        labels = (s.label or s.name for s in self._speakers if s.character in names)
        marks = frozenset(_singular(words(" ".join(names))))
        return _Named(route.name, route.category, marks, next(labels, route.played_by))

    def _named_in(self, text: str) -> list[_Named]:
        """A word that two names share goes to the one that is given more fully."""
        said = _capitalised(text)

        def fullness(named: _Named) -> float:
            own = _singular(words(named.name))
            return len(own & said) / max(len(own), 1)

        owners = filter(None, map(self._by_mark.get, sorted(said)))
        return list(dict.fromkeys(max(some, key=fullness) for some in owners))

    def is_said(self, name: str) -> bool:
        vocabulary = self._quotes.vocabulary
        return all(w in vocabulary or w in self._voice_words for w in words(name_key(name)))

    def is_named(self, route: Route) -> bool:
        """Or else described, in words that the claims write small, as "The Boatman" is."""
        spellings = self._spellings(route)
        # Tables call a known character by one part of the name.
        parts = [part for name in spellings for part in name.split()] if route.entity_id else []
        proper = [w for w in words(route.name) if _singular([w]) - self._plain_words]
        said = [" ".join(proper), *spellings, *filter(key_words, parts)]
        return _is_a_title(route) or any(map(self.is_said, said)) or self._describes(route.name)

    def _describes(self, name: str) -> bool:
        """As "The Black-Armoured Figure" does: its noun is said, and so are most of its words."""
        article, *rest = words(name) or [""]
        if article != "the" or len(rest) < 3 or not self.is_said(rest[-1]):
            return False
        return 2 * sum(self.is_said(w) or self.is_said(stem(w)) for w in rest) > len(rest)

    def doubts(self, claim: ReadClaim, quotes: Sequence[Quote]) -> list[str]:
        if claim.by_hand:
            return []
        routes = (self._routes.get(n) or Route(name=n) for n in (claim.subject, *claim.about))
        unsaid = [route.name for route in routes if not self.is_named(route)]
        mentions = self._wiki.index.spellings().mentions(claim.text)
        known = _capitalised(" ".join(claim.text[start:end] for start, end, _ in mentions))
        strange = [
            word
            for word in particulars(claim.text)
            if _capitalised(word) - known - self._by_mark.keys() - self._plain_words
        ]
        unsaid += [w for w in strange if not (self.is_said(w) or self.is_said(w.rstrip("s")))]
        if unsaid:
            return list(map(never_said, unsaid))
        gap = next(self._gaps(claim, quotes, strange), None)
        return [] if gap is None else [f"{UNSUPPORTED} {gap}".strip()]

    def _heard(self, quotes: Sequence[Quote], reach: tuple[int, int] = (0, 0)) -> str:
        return " ".join(self._quotes.within(quote, *reach) for quote in quotes)

    def _in_scene(self, quotes: Sequence[Quote]) -> set[str]:
        """What is said around the quotes, and the names in the account of their scene."""
        scenes = (scene for turns, scene in self._scenes if quotes[0].turns.start in turns)
        told = " ".join(" ".join([s.name, s.summary or ""]) for s in scenes)
        return _singular(words(self._heard(quotes, _SCENE))) | _capitalised(told)

    def _gaps(self, claim: ReadClaim, quotes: Sequence[Quote], strange: list[str]) -> Iterator[str]:
        yield from self._wrong_figures(claim, quotes)
        yield from self._wrong_names(claim, quotes)
        scene = self._in_scene(quotes)
        unheard = (word for word in strange if _capitalised(word) - scene - self._in_common)
        yield from (f"Nobody near it speaks of {word}." for word in unheard)
        content = key_words(claim.text) - key_words(" ".join([claim.subject, *claim.about]))
        if sum(map(str.isalpha, content)) > 2 and not content & key_words(
            self._heard(quotes, _CLOSE)
        ):
            yield ""

    def _wrong_figures(self, claim: ReadClaim, quotes: Sequence[Quote]) -> Iterator[str]:
        quoted, stated = self._heard(quotes), figures(claim.text)
        rivals = [words(text) for value, text in figures(quoted).items() if value not in stated]
        for value, written in stated.items():
            beside = _beside(claim.text, words(written))
            is_swapped = any(beside & _beside(quoted, rival) for rival in rivals)
            if value not in figures_heard(quoted if is_swapped else self._heard(quotes, _FIGURE)):
                yield f'It does not give "{written}".'

    def _wrong_names(self, claim: ReadClaim, quotes: Sequence[Quote]) -> Iterator[str]:
        quoted, turns = self._heard(quotes), self._quotes.turns
        in_quote, close = (_singular(words(self._heard(quotes, r))) for r in ((0, 0), _CLOSE))
        scene = self._in_scene(quotes)
        claimed = self._named_in(" ".join([claim.subject, claim.text, *claim.about]))
        others = [n for n in (*self._named_in(quoted), self._teller(quotes[0])) if n not in claimed]
        said = _singular(words(claim.text)) | self._by_mark.keys()
        strangers = [run for run in _PROPER.findall(quoted) if not _singular(words(run)) & said]
        nearby = (turns[max(q.turns.start - _VOICES, 0) : q.turns.stop + _VOICES] for q in quotes)
        voices = {turns[n].speaker for quote in quotes for n in quote.turns}
        at_hand = [self._by_player.get(turn.speaker) for run in nearby for turn in run]
        if len(players := [named for named in claimed if named.player]) > _ROLL_CALL:
            at_hand += players
            voices |= {named.player for named in players}
        for named in (n for n in self._named_in(claim.text) if not n.marks & in_quote):
            is_topical = self._is_topical(named, claim, quotes[0])
            is_setting = named.category == "locations" and self._is_main(named)
            is_at_hand = bool(named.marks & close) or named in at_hand or is_setting
            beside = _beside(claim.text, named.marks)
            for other in (other for other in others if other and other.category == named.category):
                # Every player is always at hand, so one must have a voice in the quote itself.
                is_bystander = named.player and other.player and named.player not in voices
                fills_its_place = beside & _beside(quoted, other.marks) or self._fits(other, claim)
                if not is_at_hand or is_bystander or fills_its_place:
                    yield f"It speaks of {other.name}, not of {named.name}."
            for run in (run for run in strangers if beside & _beside(quoted, words(run))):
                yield f"It speaks of {run}, not of {named.name}."
            if not (is_at_hand or named.marks & scene or is_topical):
                yield f"Nobody near it speaks of {named.name}."

    def _fits(self, named: _Named, claim: ReadClaim) -> bool:
        """Whether the claim has words from their summary, such as their trade."""
        summary = None if named.player else self._routes[named.name].summary
        names = key_words(" ".join(self._by_mark))
        return bool(key_words(summary or "") & key_words(claim.text) - names)

    def _is_main(self, named: _Named) -> bool:
        return len(self._claimed.get(named, ())) >= _MANY_CLAIMS and not named.player

    def _teller(self, quote: Quote) -> _Named | None:
        """The player character who says "I"."""
        first = self._quotes.turns[quote.turns.start]
        said = words(first.text[slice(*quote.span_in(quote.turns.start, first))])
        return self._by_player.get(first.speaker) if {"i", "my"} & set(said) else None

    def _is_topical(self, named: _Named, claim: ReadClaim, quote: Quote) -> bool:
        """A long scene with one person, or in one town, goes on without naming them."""
        here = self._quotes.offset(quote.turns.start)
        places = (at for key, at in self._claimed.get(named, ()) if key != claim.id)
        reach = _NEIGHBOURS * (3 if self._is_main(named) else 1)
        return any(abs(at - here) <= reach for at in places)


def _is_a_title(route: Route) -> bool:
    """One that an engine makes up, and nobody at the table says."""
    return route.category == "threads" or name_key(route.name) == name_key(PARTY)
