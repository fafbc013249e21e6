"""Tells the story with no model: a summary is the narrator's most telling sentences, in order."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from auto_lorebook.engines.offline.claims.relations import tie
from auto_lorebook.engines.offline.claims.scoring import brevity, is_question, leans
from auto_lorebook.engines.offline.text.lexicon import Lexicon
from auto_lorebook.engines.offline.text.sentences import Script, Sentence
from auto_lorebook.engines.offline.text.speakers import Speakers
from auto_lorebook.engines.offline.text.tidying import finished, tidy
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.engines.story_protocol import Purpose, RelationText, SceneSummary, StatedRelation
from auto_lorebook.lore.names import Mention, NameFinder, name_key
from auto_lorebook.lore.wording import overlap, sentences, stem

MOST_SENTENCES = 6
_SENTENCES_A_PICK = 40
_ADDRESSES_THE_TABLE = frozenset({"i", "me", "my", "we", "let", "if", "okay", "guys"})
# What follows the name of someone who is there: "Wren nods", "Wren, you hear", "Wren is standing".
_ACTS = re.compile(
    r",? (?:as )?your?\b|(?: and \w+)?(?: \w+ly| just| then| kind of)? "
    r"(?:(?:is|are) (?:\w+ing|t?here)|(?!was|has|is\b|owns|lives|rules|means)[a-z]{2,}s)\b"
)
_IS_MET = re.compile(
    r"\b(?:[Yy]ou (?:\w+ )?(?:see|meet|find|notice|approach)|(?:turns?|looks?) (?:to|at)|This is) $"
)
_SUPPOSES = re.compile(r"\b(?:if|whether|unless|maybe|perhaps|den(?:y|ies|ied)|doubts?)\b", re.I)


class OfflineStoryEngine:
    def summarise(self, scenes: Sequence[Assignment]) -> list[SceneSummary]:
        # Who narrates is judged on the whole source, so scenes that share one are read together.
        sources: dict[int, list[Assignment]] = {}
        for scene in scenes:
            sources.setdefault(id(scene.turns), []).append(scene)
        readers = {key: _Reader(same) for key, same in sources.items()}
        return [readers[id(scene.turns)].telling(scene) for scene in scenes]

    def join(
        self, runs: Sequence[Sequence[str]], purpose: Purpose, attempt: int = 0, words: int = 0
    ) -> list[str]:
        said = ((s.strip() for summary in run for s in sentences(summary)) for run in runs)
        return [" ".join(map(finished, dict.fromkeys(run))) for run in said]

    def relate(self, passages: Sequence[RelationText]) -> list[list[StatedRelation] | None]:
        lexicon = Lexicon()
        return [_ties(passage, lexicon) for passage in passages]


def _ties(passage: RelationText, lexicon: Lexicon) -> list[StatedRelation]:
    text, ends = passage.text, list(passage.mentions)
    if passage.subject and (pronoun := re.match(r"(?:He|She|It|They)\b", text)):
        ends.insert(0, Mention(0, pronoun.end(), passage.subject))
    found = []
    for (_, end, one), (start, stop, other) in pairwise(ends):
        relation = tie(text[end:start], text[stop:], passage.names[one].category, other, lexicon)
        before = re.split(r"[.!?]\s", text[:end])[-1]
        is_stated = not _SUPPOSES.search(before) and not re.match(r"[^.!?]*\?", text[stop:])
        if relation and is_stated and one != other and not re.search(r"[.!?]\s", text[end:start]):
            found.append(StatedRelation(one, relation))
    return found


class _Reader:
    def __init__(self, scenes: Sequence[Assignment]) -> None:
        job = scenes[0]
        self._lexicon = Lexicon(job.context.word_lists)
        self._script = Script(job.turns, [scene.passages[0] for scene in scenes])
        self._table = Speakers(self._script, job.speakers, self._lexicon)
        self._people = {name.name for name in job.known if name.category == "characters"}
        self._finder, self._keys = NameFinder(), {}
        for name in job.known:
            for spelling in (name.name, *name.aliases):
                self._finder.add(spelling, name.name)
                self._keys[name_key(spelling)] = name.name

    def telling(self, job: Assignment) -> SceneSummary:
        said = [
            sentence
            for number, sentence in enumerate(self._script.sentences)
            if sentence.turn in job.passages[0] and number not in self._table.asides
        ]
        named = Counter(target for sentence in said for _, _, target in self._named(sentence))
        present = dict.fromkeys(name for sentence in said for name in self._present(sentence))
        picked = self._picked(said, job.attempt)
        return SceneSummary(
            name=" and ".join(name for name, _ in named.most_common(2)),
            summary=" ".join(finished(tidy(sentence.text, self._lexicon)) for sentence in picked),
            present=[name for name in present if name in self._people],
            mentioned=[name for name in named if name in self._people and name not in present],
        )

    def _named(self, sentence: Sentence) -> Sequence[tuple[int, int, str]]:
        return self._finder.find(sentence.text if self._script.cased else sentence.text.title())

    def _present(self, sentence: Sentence) -> list[str]:
        label, text = self._table.label(sentence) or "", sentence.text
        speaking = self._keys.get(name_key(self._table.character(label) or label))
        found = [speaking] if speaking else []
        if not self._table.narrates(sentence) or self._lexicon.rumour_cues.found(sentence.words):
            return found
        for start, end, name in self._named(sentence):
            is_there = _ACTS.match(text, end) or _IS_MET.search(text, 0, start)
            if is_there and not sentence.quoted_at(start):
                found.append(name)
        return found

    def _picked(self, said: Sequence[Sentence], attempt: int) -> list[Sentence]:
        """The best of each stretch, so that it covers the scene. A redo takes the runners-up."""
        narrated = [sentence for sentence in said if self._table.narrates(sentence)] or said
        parts = min(3 + len(narrated) // _SENTENCES_A_PICK, MOST_SENTENCES)
        cuts = [len(narrated) * n // parts for n in range(parts + 1)]
        picked: list[Sentence] = []
        for low, high in pairwise(cuts):
            scored = ((self._score(sentence), sentence) for sentence in narrated[low:high])
            best = [s for score, s in sorted(scored, key=lambda pair: -pair[0]) if score > 0]
            best = [s for s in best if all(overlap({*s.words}, {*p.words}) < 0.7 for p in picked)]
            if best:
                picked.append(best[attempt % len(best)])
        return picked

    def _score(self, sentence: Sentence) -> float:
        parts, lexicon = sentence.words, self._lexicon
        score = 0.5 + min(len({target for _, _, target in self._named(sentence)}), 2)
        score += min(sum(w in lexicon.deeds or stem(w) in lexicon.deeds for w in parts), 2)
        score += min(len(parts), 24) / 24 - brevity(parts) - 0.06 * max(0, len(parts) - 36)
        score -= 3 * len([*lexicon.dice_talk.found(parts), *lexicon.table_talk.found(parts)])
        score -= 1.5 * sum(word in _ADDRESSES_THE_TABLE for word in parts)
        score -= 1.5 * (sentence.in_quotes or '"' in sentence.text) + 2 * ("--" in sentence.text)
        return score - 5 * is_question(sentence) - leans(sentence)
