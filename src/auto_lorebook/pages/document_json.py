"""The wiki as JSON. Keys are listed here, so that a new stored field is not exported unawares."""

from collections.abc import Iterable
from typing import Any

from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.pages.document import Chosen
from auto_lorebook.story.graph_formats import graph_json
from auto_lorebook.story.timeline import timeline
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.dossier import now_json, with_prose_as_facts, writing_json
from auto_lorebook.wiki.view.present import set_by
from auto_lorebook.wiki.view.seen import SeenEntity, SeenFact, SeenScene

Data = dict[str, Any]

VERSION = 1
_SOURCE = "source_id title source_type session_date source_url shared"
_ACTIVATION = (
    "keywords secondary logic case_sensitive whole_words pinned enabled priority position "
    "scan_depth"
)


def json_document(chosen: Chosen) -> Data:
    canon, entities = chosen.canon, chosen.by_id.values()
    bound = sorted((e.binding, e.id, e.name) for e in entities if e.binding is not None)
    bindings = [dict(zip(("number", "id", "entity"), row, strict=True)) for row in bound]
    return {
        "format": "auto-lorebook",
        "format_version": VERSION,
        "setting": _fields(canon.setting, "name description tags"),
        "view": {"as": canon.view.audience or "gm", "until": canon.view.until},
        "entities": [_entity(chosen, entity) for entity in entities],
        "sources": _sources(chosen),
        "timeline": [event.id for event in timeline(canon).dated if event.id in chosen.by_id],
        "graph": graph_json(chosen.graph) if chosen.graph else None,
        "bindings": bindings if chosen.bindings else None,
    }


def _fields(record: object, names: str) -> Data:
    return {name: getattr(record, name) for name in names.split()}


def _ids(canon: Canon, references: Iterable[str]) -> list[str]:
    """A file may refer to an entity by any of its names."""
    return list(dict.fromkeys(canon.targets(references)))


def _entity(chosen: Chosen, entity: SeenEntity) -> Data:
    return {
        "id": entity.id,
        "entity": entity.name,
        **_fields(entity, "category slug summary"),
        "aliases": entity.names[1:],
        "secret_aliases": [alias.name for alias in entity.aliases if alias.secret],
        **_fields(entity, "tags state visibility secret"),
        "now": now_json(entity),
        **writing_json(chosen.canon, entity.id),
        "binding": entity.binding if chosen.bindings else None,
        "date": _fields(entity.date, "year month day") if entity.date else None,
        "completed": entity.completed,
        "recap_of": entity.recap_of,
        "activation": _fields(entity.activation, _ACTIVATION),
        "facts": [_fact(chosen, fact) for fact in with_prose_as_facts(chosen.canon, entity).facts],
        "scenes": [_scene(chosen.canon, scene) for scene in entity.scenes],
    }


def _fact(chosen: Chosen, fact: SeenFact) -> Data:
    canon, relation = chosen.canon, None
    if chosen.graph and fact.relation and (to := canon.target(fact.relation.to)):
        event = canon.target(fact.relation.event) if fact.relation.event else None
        relation = {"to": to, **_fields(fact.relation, "type status visibility reason")}
        relation["event"] = event
    return {
        **_fields(fact, "id text section status status_reason"),
        "secret": is_secret_fact(fact),
        "known_to": _ids(canon, fact.known_to),
        "about": _ids(canon, fact.about),
        "relation": relation,
        "sets": {name: _value(canon, fact, name) for name in fact.sets},
        **_fields(fact, "ends former importance supersedes"),
        "activation": _fields(fact.activation, "keywords pinned enabled"),
        "citations": [
            _fields(citation, "source_id locator speaker") | {"quote": citation.raw_transcript_span}
            for citation in fact.citations
        ],
    }


def _value(canon: Canon, fact: SeenFact, name: str) -> str:
    value = set_by(canon, fact, name)
    return value.entity_id or value.text


def _scene(canon: Canon, scene: SeenScene) -> Data:
    return {
        **_fields(scene, "id name source_id locator summary secret"),
        "present": _ids(canon, scene.present),
        "mentioned": _ids(canon, scene.mentioned),
    }


def _sources(chosen: Chosen) -> list[Data]:
    """Those that are cited and, unless there is a filter, those that the view may read."""
    canon = chosen.canon
    ids = set() if chosen.is_filtered else {info.source_id for info in canon.sources()}
    for entity in chosen.by_id.values():
        cited = [c for fact in entity.facts for c in fact.citations]
        cited += [scene.citation for scene in entity.scenes]
        ids.update(filter(None, (c.source_id for c in cited)))
    infos = filter(
        None, (canon.source(source_id) for source_id in canon.places if source_id in ids)
    )
    return [_fields(info, _SOURCE) for info in infos]
