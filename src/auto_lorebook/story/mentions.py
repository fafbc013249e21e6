"""Who is named together, in a sentence or in a scene: the graph's weak links."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

from auto_lorebook.lore.entity import ACCOUNT
from auto_lorebook.lore.wording import sentences
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import memberships
from auto_lorebook.wiki.view.seen import SeenEntity, SeenScene

_CROWD = 12  # more names than this are a roll call, which says nothing of any two of them

Pair = tuple[str, str]


def own_links(canon: Canon, entity: SeenEntity) -> Iterator[Pair]:
    """A pair comes once for each fact that joins it, and once if the notes link to the other."""
    if notes := canon.notes(entity.id):
        yield from _pairs(canon, ([entity.id, other] for other in notes.entities))
    for fact in () if entity.recap_of else entity.facts:
        if fact.status != "disproven" and fact.section != ACCOUNT:
            groups = _by_sentence(canon, fact.text)
            named = [other for group in groups for other in group] + canon.targets(fact.about)
            yield from _pairs(canon, [*groups, *([entity.id, other] for other in named)])


def scene_links(canon: Canon) -> Counter[Pair]:
    """The party's members are in nearly every scene, so their being there ties them to nobody."""
    members = memberships(canon, canon.party_id) if canon.party_id else []
    ours = {held.entity_id for held in members}
    links: Counter[Pair] = Counter()
    for event in canon.with_scenes():
        for scene in event.scenes:
            present = canon.targets(scene.present)
            groups = [
                [who for who in present if who not in ours],
                *_by_sentence(canon, scene.summary or ""),
                *([event.id, other] for other in (*present, *named_in(canon, scene))),
            ]
            links.update(_pairs(canon, groups))
    return links


def named_in(canon: Canon, scene: SeenScene) -> list[str]:
    named = [mention.target for mention in canon.mentions(scene.summary or "")]
    return [*canon.targets(scene.mentioned), *named]


def _by_sentence(canon: Canon, text: str) -> list[list[str]]:
    """Names are found in the whole text, since one such as "St. Orrin" holds a full stop."""
    mentions = canon.mentions(text)
    if len(mentions) < 2:
        return [[mention.target for mention in mentions]]
    groups = [[mentions[0].target]]
    for before, mention in pairwise(mentions):
        if len(sentences(f"Name{text[before.end : mention.start]}Name")) > 1:
            groups.append([])
        groups[-1].append(mention.target)
    return groups


def _pairs(canon: Canon, groups: Iterable[list[str]]) -> list[Pair]:
    kept = (sorted({e for e in group if not canon.is_recap(e)}) for group in groups)
    return sorted({pair for ids in kept if len(ids) <= _CROWD for pair in combinations(ids, 2)})
