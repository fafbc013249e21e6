"""Brings one entity up to a book's new edition, by a three-way merge of fields.

What only the book changed is taken. What a person changed is kept, and reported if the book
changed it too.
"""

from collections.abc import Callable, Sequence
from typing import Any

from auto_lorebook.exchange.three_way import ThreeWayMerge
from auto_lorebook.lore.entity import SETTABLE, Entity, Fact
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.wiki import Wiki

_FACT = "text about relation section secret known_to status sets activation".split()
_SCENE = ("name", "summary", "present", "mentioned")


def _ours_for(fact: Fact, base: Entity, ours: Entity) -> Fact | None:
    """A fact keeps its first id through every edition, so that may not be the one it has now."""
    own = [f for f in ours.facts if f.created_by_ingest == fact.created_by_ingest]
    found = [f for f in own if f.id == fact.id] or [f for f in own if f.text == fact.text]
    texts = {f.text for f in base.facts}
    rest = [f for f in own if f.text not in texts and bool(f.relation) == bool(fact.relation)]
    return next(iter(found or (rest if _is_content(fact, base) else ())), None)


def _is_content(fact: Fact, entity: Entity) -> bool:
    """Whether it is an entry's one text, as opposed to one of a note's paragraphs."""
    return [f for f in entity.facts if not f.relation and not f.secret] == [fact]


def is_untouched(entity: EntityDraft, base: Entity) -> bool:
    def essence(e: Entity) -> object:
        facts = [fact.data(exclude={"id", "approved_at"}) for fact in e.facts]
        return e.data(exclude={"facts"}), facts

    known = entity.data.keys() <= {"schema_version", *entity.entity.data()}
    return known and essence(entity.entity) == essence(base) and not entity.comments()


class Revision(ThreeWayMerge):
    def __init__(self, wiki: Wiki, entity: EntityDraft, overwrite: bool) -> None:
        super().__init__(overwrite)
        self._wiki, self._entity = wiki, entity

    def make(self, base: Entity, theirs: Entity) -> Entity:
        """Returns `theirs`, with the ids and times that its facts have here."""
        entity, ours = self._entity, self._entity.entity
        heads = [e.data() for e in (base, ours, theirs)]
        self._merge(heads, ("entity", *SETTABLE), entity.set)
        settings = dict(entity.data.get("activation") or {})
        sides = [head.get("activation", {}) for head in heads]
        self._merge(sides, list({**sides[0], **sides[2]}), settings.__setitem__)
        entity.set("activation", {k: v for k, v in settings.items() if v is not None} or None)
        entity.set("origin", heads[2]["origin"])
        self._scenes(base, theirs)
        return theirs.model_copy(update={"facts": self._facts(base, theirs)})

    def _merge(
        self,
        sides: Sequence[dict[str, Any]],
        keys: Sequence[str],
        put: Callable[[str, Any], object],
    ) -> None:
        for key in keys:
            base, ours, theirs = (side.get(key) for side in sides)
            what = "name" if key == "entity" else key
            if theirs not in (base, ours) and self._may(ours == base, what):
                put(key, theirs)

    def _facts(self, base: Entity, theirs: Entity) -> list[Fact]:
        entity, result = self._entity, []
        fresh = {fact.id: fact for fact in theirs.facts}
        content = next((fact for fact in theirs.facts if _is_content(fact, theirs)), None)
        for was in base.facts:
            alike = [f for f in fresh.values() if f.text == was.text] if was.id not in fresh else []
            heir = content if _is_content(was, base) and not alike else next(iter(alike), None)
            now = fresh.pop(was.id, None) or (heir and fresh.pop(heir.id, None))
            ours = _ours_for(was, base, entity.entity)
            if ours and not entity.has_fact(ours.id):
                ours = None
            if now and ours:
                self._edit_fact(was, ours, now)
                result.append(
                    now.model_copy(update={"id": ours.id, "approved_at": ours.approved_at})
                )
            elif ours:
                same = ours.data(exclude={"id", "approved_at"}) == was.data(exclude={"id"})
                if self._may(same, "text"):
                    entity.remove_fact(ours.id)
            elif now and now.text != was.text and self._may(False, "text, which you removed"):
                fresh[now.id] = now
        gone = {f.text for f in base.facts if not f.secret} - {f.text for f in theirs.facts}
        # The new wording of a paragraph that a person made secret is no less secret.
        hidden = any(fact.secret for fact in entity.entity.facts if fact.text in gone)
        for fact in fresh.values():
            if not entity.has_fact(fact.id) and not self._wiki.index.fact(fact.id):
                result.append(fact.model_copy(update={"approved_at": self._wiki.now()}))
                entity.add_fact(result[-1].data() | ({"secret": True} if hidden else {}))
                self.taken.append("text")
        return result

    def _edit_fact(self, was: Fact, ours: Fact, now: Fact) -> None:
        def put(key: str, value: Any) -> None:
            self._entity.set_on_fact(ours.id, **{key: value})

        self._merge([fact.data() for fact in (was, ours, now)], _FACT, put)

    def _scenes(self, base: Entity, theirs: Entity) -> None:
        entity = self._entity
        was, ours, now = ({s.id: s.data() for s in e.scenes} for e in (base, entity.entity, theirs))
        for scene_id in {**was, **now}:
            if scene_id in was and scene_id in now and scene_id in ours:
                self._edit_scene(scene_id, [side[scene_id] for side in (was, ours, now)])
            elif scene_id not in was and scene_id not in ours:
                entity.add_scene(now[scene_id])
                self.taken.append("scenes")
            elif (
                scene_id not in now
                and scene_id in ours
                and self._may(ours[scene_id] == was[scene_id], "scenes")
            ):
                entity.remove_scene(scene_id)

    def _edit_scene(self, scene_id: str, sides: Sequence[dict[str, Any]]) -> None:
        self._merge(
            sides, _SCENE, lambda k, value: self._entity.set_on_scene(scene_id, **{k: value})
        )
