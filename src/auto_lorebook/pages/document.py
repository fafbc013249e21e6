"""The part of a canon that goes into one exported document."""

from dataclasses import dataclass

from auto_lorebook.curation.selection import Filter, select
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.story.graph import Graph, edges_of
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import SeenEntity


@dataclass(frozen=True)
class Chosen:
    canon: Canon
    by_id: dict[str, SeenEntity]  # by category, then by name
    is_filtered: bool
    bindings: bool
    graph: Graph | None  # the relations among them


def choose(canon: Canon, wanted: Filter, *, bindings: bool, graph: bool) -> Chosen:
    listing = sorted(select(canon, wanted), key=lambda listed: CATEGORIES.index(listed.category))
    by_id = {entity.id: entity for entity in canon.entities(listed.id for listed in listing)}
    among = Graph(by_id, edges_of(canon, by_id.values())).only(by_id) if graph else None
    among = among and among.without_games()
    return Chosen(canon, by_id, bool(wanted), bindings, among)
