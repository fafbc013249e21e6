"""Chooses which of a wiki's names to tell a transcriber, and checks what it does with them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

import numpy as np
from wordfreq import available_languages, zipf_frequency

from auto_lorebook.audio.likeness import blurred, likeness, spelt_by_sound
from auto_lorebook.audio.listener import Vocabulary, Word
from auto_lorebook.lore.names import words

# How alike two spellings must sound, out of 100: to bear out a name that was hinted, to be worth
# a hint, to be taken for the name unasked, and to be worth a hint though the words are ordinary.
_BORNE_OUT, _NEAR, _SAME, _PLAINLY = 52, 62, 80, 88
_WHOLE = 72  # how alike several names in a row must be to the words in their place
_TWINS = 93  # two names that are this alike, syllable for syllable, cannot be told apart by ear
_IN_PLAY = 8  # what a name gains by being in play
_FEW = 40  # a wiki with no more names than this has room to give them all
_RIVALS = 3  # names that are offered for one word
_IN_REACH = 15  # how far behind the best of them one may be
_CLEAR = 6  # by how much a name must beat the next to be taken unasked
_LONGEST_RUN = 4
# A word's frequency, as wordfreq gives it: once in a million words, and ten times that.
_ORDINARY, _EVERYDAY = 3.0, 4.0
_PARTS = re.compile(r"(\W*)(.*?)((?:['’]s)?\W*)", re.DOTALL)


def _key(text: str) -> str:
    return "".join(words(text))


def _bare(word: str) -> str:
    found = _PARTS.fullmatch(word)
    return found[2] if found else word


def _runs(said: Sequence[str]) -> list[range]:
    return [
        range(start, stop)
        for start in range(len(said))
        for stop in range(start + 1, min(start + _LONGEST_RUN, len(said)) + 1)
    ]


def _sounds_of(said: Sequence[str], runs: Sequence[range]) -> list[str]:
    return [spelt_by_sound(_key("".join(_bare(said[at]) for at in run))) for run in runs]


def _alike(one: Sequence[str], other: Sequence[str]) -> int:
    sounds = (_sounds_of(side, [range(len(side))]) for side in (one, other))
    return int(likeness(*sounds)[0, 0])


@dataclass(frozen=True, order=True)
class _Match:
    score: float
    name: str
    run: range = field(compare=False)


def _stands_out(match: _Match, among: Sequence[_Match]) -> bool:
    own = {*match.name.split()}
    rivals = (m for m in among if own.isdisjoint(m.name.split()) and {*m.run} & {*match.run})
    return match.score >= _SAME and all(m.score <= match.score - _CLEAR for m in rivals)


class Names:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._language = "en"
        self._in_play = dict.fromkeys(self._spellings(vocabulary.in_play))
        rights = [right for _, right in vocabulary.corrections]
        self._spelt = {_key(name): name for name in self._spellings([*rights, *vocabulary.names])}
        heard_as = {_key(wrong): right for wrong, right in vocabulary.corrections} | self._spelt
        self._sounds, self._names = list(map(spelt_by_sound, heard_as)), list(heard_as.values())
        self._public = None if vocabulary.public is None else {*self._spellings(vocabulary.public)}

    def expect(self, language: str | None) -> None:
        """Which words are ordinary depends on it. Three languages would need more libraries."""
        if language in available_languages() and language not in ("ja", "ko", "zh"):
            self._language = language

    def _spellings(self, names: Iterable[str]) -> Iterator[str]:
        """A name whole, and each part that people may say alone. Everyday words need no help."""
        for name in names:
            parts = re.sub(r"(?i)^the ", "", name).split()
            rare = [p for p in map(_bare, parts) if _key(p)[2:] and self._frequency(p) < _EVERYDAY]
            if rare and 1 < len(parts) < _LONGEST_RUN:
                yield " ".join(parts)
            yield from rare

    def _frequency(self, word: str) -> float:
        return zipf_frequency(word, self._language)

    def _is_name(self, word: str) -> bool:
        return _key(_bare(word)) in self._spelt

    def _odd(self, said: Sequence[str]) -> list[bool]:
        """Of each word, whether it is written as a name is, or is no ordinary word."""
        found, opens = [], True
        for text in said:
            word = _bare(text)
            is_capital = word[:1].isupper() and not opens and word.partition("'")[0] != "I"
            is_rare = any(map(str.isalpha, word)) and self._frequency(word) < _ORDINARY
            found.append(is_capital or is_rare)
            opens = text.rstrip("\"'”’").endswith((".", "?", "!"))
        return found

    def _allowed(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self._public is None or name in self._public]

    def in_play(self) -> list[str]:
        """For a transcriber that hears a stretch only once."""
        few = self._names if len(self._names) <= _FEW else []
        return self._allowed(
            name for name in dict.fromkeys([*self._in_play, *few]) if " " not in name
        )

    def _matches(self, said: Sequence[str], least: float) -> list[_Match]:
        """The names that each run of words sounds like, best first."""
        if not (runs := _runs(said)) or not self._names:
            return []
        scores = likeness(_sounds_of(said, runs), self._sounds)
        found = []
        for row, column in np.argwhere(scores >= least - _IN_PLAY):
            name = self._names[column]
            score = float(scores[row, column]) + (_IN_PLAY if name in self._in_play else 0)
            if score >= least:
                found.append(_Match(score, name, runs[row]))
        return sorted(found, reverse=True)

    def hints(self, skimmed: str) -> list[str]:
        """The names that a first hearing nearly heard, likeliest first."""
        said = skimmed.split()
        odd, near = self._odd(said), dict[str, None]()
        offered: list[list[float]] = [[] for _ in said]
        for match in self._matches(said, _NEAR):
            if not any(odd[at] for at in match.run):
                is_likely = match.name in self._in_play or len(match.run) > 1
                if not is_likely or match.score < _PLAINLY:
                    continue
            rivals = [offered[at] for at in match.run if offered[at]]
            is_whole = " " in match.name and match.score >= _WHOLE
            is_beaten = any(len(r) >= _RIVALS or r[0] > match.score + _IN_REACH for r in rivals)
            if is_beaten and not is_whole:
                continue
            for at in () if match.name in near and rivals else match.run:
                offered[at].append(match.score)
            near[match.name] = None
        parts = {part for name in near if " " in name for part in name.split()}
        return self._allowed(name for name in near if name not in parts)

    def borne_out(self, heard: Sequence[Word], skimmed: str) -> list[Word]:
        """Undoes whatever a hint wrote that the hearing without hints does not bear out."""
        plain, said = skimmed.split(), [word.text for word in heard]
        was_odd, is_odd = self._odd(plain), self._odd(said)
        matcher = SequenceMatcher(None, [*map(_key, said)], [*map(_key, plain)], autojunk=False)
        kept: list[Word] = []
        for kind, low, high, first, last in matcher.get_opcodes():
            part, instead = heard[low:high], plain[first:last]
            if kind == "equal":
                is_kept = True
            elif named := list(filter(self._is_name, said[low:high])):
                # A name of several words may be plain as a whole, where its parts are not.
                whole = " ".join(map(_bare, said[low:high]))
                fits = [self._fits(n, instead, was_odd[first:last]) for n in (*named, whole)]
                is_kept = all(fits[:-1]) or (self._is_name(whole) and fits[-1])
                # Whisper may read several hints back where it heard only one or two names.
                is_kept &= len(named) < 2 or _alike(said[low:high], instead) >= _WHOLE
            else:  # half of a hint can turn up in a word that is none
                is_kept = not any(is_odd[low:high])
            kept += (
                part if is_kept else (Word(f" {w}", part[0].start, part[-1].end) for w in instead)
            )
        return kept

    def _fits(self, name: str, plain: Sequence[str], was_odd: Sequence[bool]) -> bool:
        """Whether some of the plain words sound like it, and no more like another name."""
        if not (runs := _runs(plain)):
            return False
        own, sounds = spelt_by_sound(_key(_bare(name))), _sounds_of(plain, runs)
        best = int(np.argmax(scores := likeness(sounds, [own])[:, 0]))
        is_in_play = _bare(name) in self._in_play
        score = float(scores[best]) + (_IN_PLAY if is_in_play else 0)
        if not any(was_odd):  # one ordinary word is likelier than a name that sounds like it
            return score >= _SAME and (is_in_play or len(runs[best]) > 1)
        rivals = likeness([sounds[best], own], self._sounds)
        alike = np.flatnonzero(rivals[1] >= _TWINS)
        twins = {self._names[at] for at in alike if blurred(self._sounds[at]) == blurred(own)}
        is_ambiguous = len(twins) > 1 and not is_in_play
        return score >= max(_BORNE_OUT, rivals[0].max() - _CLEAR) and not is_ambiguous

    def mended(self, heard: Sequence[Word]) -> list[Word]:
        """Spells as the wiki does whatever was written as a name, and sounds just like one."""
        said = [word.text for word in heard]
        odd, mended = self._odd(said), list[Word | None](heard)
        taken = {at for at, w in enumerate(said) if self._is_name(_bare(w).removesuffix("s"))}
        near = self._matches(said, _SAME - _CLEAR)
        for match in (m for m in near if _stands_out(m, near)):
            run, was = match.run, "".join(_bare(said[at]) for at in match.run)
            is_right = _key(was) == _key(match.name)
            is_free = all(
                mended[at] is heard[at]
                and (at not in taken or _bare(said[at]) in match.name.split())
                for at in run
            )
            is_unbroken = all(said[at][-1:].isalnum() for at in run[:-1])
            is_a_word = len(run) == 1 and self._frequency(was) >= _ORDINARY  # as "Martin" is
            is_capital = was[:1].isupper() or self._frequency(was) == 0
            is_namelike = odd[run[0]] and (is_right or (is_capital and not is_a_word))
            if is_free and is_unbroken and is_namelike:
                before, after = (_PARTS.fullmatch(said[at]) for at in (run[0], run[-1]))
                assert before and after
                text = f"{before[1]}{match.name}{after[3]}"
                word = Word(text, heard[run[0]].start, heard[run[-1]].end)
                mended[run.start : run.stop] = [word, *[None] * (len(run) - 1)]
                self._in_play = dict.fromkeys(self._spellings([match.name])) | self._in_play
        return [word for word in mended if word]
