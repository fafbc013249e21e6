"""Groups the spellings of one name: with a title, by first name, as a nickname, or misspelt."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import permutations

from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness
from auto_lorebook.lore.entity import Category
from auto_lorebook.lore.sounds import SoundIndex, nicknames


class Variants:
    """Groups name keys. Two keys that belong to different entities of the wiki never meet."""

    def __init__(
        self,
        counts: Counter[str],
        categories: Mapping[str, Category],
        owners: Mapping[str, str],
        lexicon: Lexicon,
    ) -> None:
        self._counts, self._categories, self._lexicon = counts, categories, lexicon
        self._parent = {key: key for key in counts}
        self._owner = {key: owners[key] for key in counts if key in owners}
        self._family_names = {lexicon.untitled(key) for key in counts if is_courtesy(key)}
        first: dict[str, str] = {}
        for key, owner in list(self._owner.items()):
            self.join(key, first.setdefault(owner, key))
        self._join_titled()
        self._join_epithets()
        self._join_middle_names()
        self._join_shortened()
        self._join_misspelt()
        self._join_nicknames()

    def root(self, key: str) -> str:
        while self._parent[key] != key:
            key = self._parent[key]
        return key

    def join(self, key: str, into: str) -> None:
        key, into = self.root(key), self.root(into)
        ours, theirs = self._owner.get(key), self._owner.get(into)
        if ours and theirs and ours != theirs:
            return
        self._parent[key] = into
        if ours:
            self._owner[into] = ours

    def groups(self) -> list[list[str]]:
        return list(_grouped(self._counts, lambda key: [self.root(key)]).values())

    def _join_only(self, key: str, others: Sequence[str]) -> None:
        """Joins `key` to the others, if they are all one name or the rest are seldom said."""
        said: Counter[str] = Counter()
        for other in others:
            said[self.root(other)] += self._counts[other]
        said.pop(self.root(key), None)
        ranked = said.most_common(2)
        usual = len(ranked) > 1 and ranked[0][1] > ranked[1][1] == 1 and self._counts[key] >= 8
        usual |= len(ranked) > 1 and ranked[0][1] >= 4 * ranked[1][1]
        if len(ranked) == 1 or usual:
            self.join(key, ranked[0][0])

    def _join_titled(self) -> None:
        untitled = self._lexicon.untitled
        for core, keys in _grouped(self._counts, lambda key: [untitled(key)]).items():
            titled = [key for key in keys if key != core]
            # Lord Ash and Lady Ash are two people, and plain Ash could be either.
            if len(titled) == 1 or " " in core or not any(map(is_courtesy, titled)):
                for key in keys[1:]:
                    self.join(key, keys[0])

    def _join_epithets(self) -> None:
        """Joins "Tam the Bold" to "Tam", unless there is a "Tam the Meek" as well."""
        dubbed = (key for key in self._counts if key.split()[1:2] == ["the"])
        for first, keys in _grouped(dubbed, lambda key: key.split()[:1]).items():
            if len(keys) == 1 and first in self._counts:
                self.join(keys[0], first)

    def _join_middle_names(self) -> None:
        people = (key for key in self._counts if self._categories[key] == "characters")
        for keys in _grouped(people, lambda key: key.split()[:1]).values():
            for short, long in permutations(keys[:20], 2):
                ours, theirs = short.split(), long.split()
                if (
                    len(ours) > 1
                    and ours[-1] in theirs[2:]
                    and set(ours) < set(theirs)
                    and "s" not in theirs
                ):
                    self.join(short, long)

    def _join_shortened(self) -> None:
        longer = _grouped(self._counts, self._short_forms)
        for key in sorted(self._counts, key=lambda key: -len(key)):
            fuller = longer.get(key, [])
            core = self._lexicon.untitled(key)
            if not fuller and core != key and not is_courtesy(key):
                fuller = [o for o in longer.get(core, []) if self._lexicon.untitled(o) == o]
            self._join_only(key, [other for other in fuller if self._may_shorten(other, key)])

    def _may_shorten(self, long: str, short: str) -> bool:
        # Plain Ash is more likely Lord Ash than his son, Tam Ash.
        if long.partition(" ")[2] == short and short in self._family_names:
            return self._lexicon.untitled(long) != long
        if " " in short or self._counts[short] <= 2 or long.split()[-1] in _LANDMARKS:
            return True
        surname = self._lexicon.untitled(long) != long and long.endswith(f" {short}")
        return surname or self._categories[long] == self._categories[short]

    def _short_forms(self, key: str) -> list[str]:
        """What a name is called for short: "Maren" or "Vale", but never "Gullwick" for its inn."""
        core = self._lexicon.untitled(key)
        parts, title = core.split(), key.removesuffix(core)
        if len(parts) < 2 or "s" in parts[:2]:
            return []
        forms = [" ".join(parts[:size]) for size in range(2, len(parts))]
        forms += [title + form for form in forms]
        forms += [" ".join(parts[-2:])] if len(parts) > 2 and "of" not in parts else []
        if "of" in parts:
            if commonness(parts[0]) < 3 or self._is_group(parts[0]):
                forms.append(parts[0])
            return forms
        kind = self._lexicon.kind(parts[-1])
        if kind is None or parts[-2] == "the" or parts[-1] in _LANDMARKS:
            forms += [parts[0], title + parts[0]]
        if parts[-2] != "the" and (kind or commonness(parts[-1]) < 4):
            forms += [parts[-1], title + parts[-1]]
        return forms

    def _is_group(self, word: str) -> bool:
        return word.endswith("s") and self._lexicon.kind(word) == "factions"

    def _join_misspelt(self) -> None:
        index = SoundIndex()
        for key, count in self._counts.most_common():
            other = index.nearest(key)
            slip = other is not None and count <= 2 and self._counts[other] > 2 * count
            if other and (slip or other.replace(" ", "") == key.replace(" ", "")):
                self.join(key, other)
            index.add(key)
            # A family, as in "the Vales", is not the one member who goes by the surname.
            if f"{key}s" in self._counts and self.root(key) == key:
                self.join(key, f"{key}s")

    def _join_nicknames(self) -> None:
        """Among people's names, joins "Bart" to "Bartholomew" and "Gwenny" to "Gwendolyn"."""
        people = [key for key in self._counts if self._categories[key] == "characters"]
        firsts = {key: self._lexicon.untitled(key).split()[0] for key in people}
        longer = _grouped(firsts, lambda key: nicknames(firsts[key]))
        for key, first in firsts.items():
            # A nickname is what a person is usually called, so once is no evidence of one.
            if key == first and self._counts[key] > 1:
                self._join_only(key, [o for o in longer.get(key, []) if o != f"{key}s"])


# Nouns that are left off in speech, and so name the same thing with or without.
_LANDMARKS = frozenset(
    "lake river mountains forest woods desert sea valley bay basin inn tavern vale hill "
    "district".split()
)
_COURTESIES = frozenset(
    "lord lady mr mrs miss ms king queen prince princess duke duchess count countess baron "
    "baroness emperor empress brother sister father mother uncle aunt sir dame old young".split()
)


def is_courtesy(key: str) -> bool:
    """Whether a name starts with a title that tells members of one family apart."""
    return key.partition(" ")[0] in _COURTESIES


def _grouped(keys: Iterable[str], labels: Callable[[str], list[str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        for label in dict.fromkeys(labels(key)):
            groups[label].append(key)
    return groups
