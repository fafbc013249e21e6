"""Takes out of the canon exactly what one ingest put in."""

from collections import Counter
from dataclasses import dataclass, field

from auto_lorebook.curation.facts import unhook
from auto_lorebook.curation.references import refuse_if_unreadable_files_mention
from auto_lorebook.files.yaml_comments import comments_of
from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.entity import Alias, Citation, Fact
from auto_lorebook.lore.proposal import (
    MINOR_TIER,
    STORY,
    Decisions,
    fingerprint,
    head_fingerprint,
    mark,
    scene_draft_id,
    scene_mark,
)
from auto_lorebook.lore.source import Speaker, WikiContext
from auto_lorebook.store.draft import Data, Draft, items
from auto_lorebook.store.layout import CONTEXT, GRAPHED, SourcePaths, notes_path
from auto_lorebook.wiki.entity_draft import EntityDraft, EntityDrafts
from auto_lorebook.wiki.pending_edits import drop_proposal
from auto_lorebook.wiki.wiki import Wiki

# An entity with no other key than these holds nothing of a person's.
_STUB_KEYS = frozenset(
    "schema_version entity category slug created_by_ingest created_at updated_at date".split()
)


@dataclass
class Removal:
    removed: Counter[str] = field(default_factory=Counter)  # by noun: fact, alias, entity, ...
    hand_edits: list[str] = field(default_factory=list)  # what would be lost with them


def reject_ingest(wiki: Wiki, draft: Draft, source_id: str) -> Removal:
    """Keeps the source, its reading and its rejections, so that it can be run again."""
    refuse_if_unreadable_files_mention(wiki, source_id)
    return _Rejection(wiki, draft, source_id).make()


class _Rejection:
    def __init__(self, wiki: Wiki, draft: Draft, source_id: str) -> None:
        self._wiki, self._draft, self._source_id = wiki, draft, source_id
        self._approved = wiki.pending.decisions(source_id).approved
        self._open = EntityDrafts(draft)
        scenes = (
            scene
            for event in wiki.index.with_scenes()
            for scene in event.scenes
            if scene.source_id != source_id
        )
        target = wiki.index.spellings().target
        self._in_scenes = {target(ref) for scene in scenes for ref in scene.references}
        self._gone: set[str] = set()
        self._result = Removal()

    def make(self) -> Removal:
        for entity_id, fact in self._wiki.index.citing(self._source_id):
            self._withdraw(self._open[entity_id], fact)
        self._withdraw_scenes()
        for entity_id in self._wiki.index.imported_ids(self._source_id).values():
            self._strip_imported(self._open[entity_id])
        for listed in self._wiki.index.listing():
            marks = [alias.get("added_by_ingest") for alias in listed.head.get("aliases", ())]
            marks += map(listed.head.get, ("created_by_ingest", "recap_of"))
            if self._source_id in marks or self._wrote("summary", listed.head.get("summary", "")):
                self._strip(self._open[listed.id])
        self._withdraw_context()
        self._note_lost_comments()
        self._reset_pipeline()
        return self._result

    def _wrote(self, what: str, *parts: str) -> bool:
        return mark(what, *parts) in self._approved

    def _withdraw(self, entity: EntityDraft, fact: Fact) -> None:
        stored = entity.fact(fact.id)
        if given := [name for name in fact.sets if self._wrote("sets", fact.id, name)]:
            own = {name: value for name, value in fact.sets.items() if name not in given}
            entity.set_on_fact(fact.id, sets=own or None)
        cited = zip(items(stored, "also_cited"), fact.also_cited, strict=True)
        others = [data for data, citation in cited if citation.source_id != self._source_id]
        if fact.drawn_from:  # from this source's facts or scenes
            is_on_record = fact.id in self._approved
            if fact.text_source or (is_on_record and self._is_hand_edited(fact, stored)):
                self._result.hand_edits.append(f"{entity.path}: {fact.text}")
            entity.remove_fact(fact.id)
            self._gone.add(fact.id)
            self._result.removed["fact"] += 1
        elif fact.created_by_ingest != self._source_id:
            if len(others) < len(fact.also_cited):
                entity.set_on_fact(fact.id, also_cited=others)
                self._result.removed["citation"] += len(fact.also_cited) - len(others)
        elif others:
            # Another source says it too, so the fact stands on that source's word.
            heir = Citation.model_validate(others[0])
            fields = heir.model_dump() | {"created_by_ingest": heir.source_id}
            entity.set_on_fact(fact.id, **fields, also_cited=others[1:])
            self._result.removed["citation"] += 1
        else:
            if self._is_hand_edited(fact, stored):
                self._result.hand_edits.append(f"{entity.path}: {fact.text}")
            entity.remove_fact(fact.id)
            self._gone.add(fact.id)
            self._result.removed["fact"] += 1
            unhook(self._wiki, self._open, fact)

    def _is_hand_edited(self, fact: Fact, stored: Data) -> bool:
        if fact.text_source or stored.get("edited_by_human"):
            return True
        if fact.id in self._approved:
            return fingerprint(stored) != self._approved[fact.id]
        # With no record of the approval, only a fact that is its quote is surely untouched.
        spoken = fact.raw_transcript_span or ""
        for fix in items(stored, "corrections_applied"):
            spoken = spoken.replace(str(fix.get("from")), str(fix.get("to")))
        return spoken != fact.text

    def _strip(self, entity: EntityDraft) -> None:
        """Removes what the ingest gave it, and the entity too if nothing else holds it up."""
        if self._wrote("summary", entity.entity.summary or ""):
            entity.set("summary", self._summary_before(entity.entity.summary or ""))
        if entity.entity.recap_of == self._source_id:
            entity.set("recap_of", None)
        aliases = items(entity.data, "aliases")
        kept = [a for a in aliases if Alias.model_validate(a).added_by_ingest != self._source_id]
        if len(kept) < len(aliases):
            entity.set("aliases", kept)
            self._result.removed["alias"] += len(aliases) - len(kept)
        target = self._wiki.index.spellings().target
        others = (f for _, f in self._wiki.index.referring(entity.id) if f.id not in self._gone)
        linked = any(entity.id in map(target, fact.references) for fact in others)
        linked = linked or entity.id in self._in_scenes
        keys = {key for key, value in entity.data.items() if value}
        if f"secret {entity.id}" in self._approved:
            keys.discard("secret")
        if f"minor {entity.id}" in self._approved and entity.data.get("activation") == MINOR_TIER:
            keys.discard("activation")
        is_stub = keys <= _STUB_KEYS and not self._draft.exists(notes_path(entity.id))
        if entity.entity.created_by_ingest == self._source_id and is_stub and not linked:
            self._draft.delete(entity.path)
            self._result.removed["entity"] += 1

    def _summary_before(self, summary: str) -> str | None:
        """The one that it replaced, unless the source that gave that has been taken back too."""
        old, pending = self._approved[mark("summary", summary)], self._wiki.pending
        others = (s for s in pending.decided_source_ids() if s != self._source_id)
        stands = old != "written" and any(
            mark("summary", old) in pending.decisions(other).approved for other in others
        )
        return old if stands else None

    def _strip_imported(self, entity: EntityDraft) -> None:
        """All the fields of an imported entity are its book's, until a person changes any."""
        origin = entity.entity.origin
        entity.set("origin", None)
        if not origin or entity.entity.created_by_ingest != self._source_id:  # it was merged
            return
        if head_fingerprint(entity.entity) != self._approved.get(origin.record):
            self._result.hand_edits.append(f"{entity.path}: changes to its fields")
        has_more = entity.data.get("facts") or self._draft.exists(notes_path(entity.id))
        for key in entity.entity.data().keys() - _STUB_KEYS - {"facts", "scenes"}:
            is_guard = key in ("secret", "visibility") and has_more
            entity.set(key, entity.data.get(key) if is_guard else None)

    def _withdraw_scenes(self) -> None:
        for event in self._wiki.index.with_scenes():
            for scene in (s for s in event.scenes if s.source_id == self._source_id):
                self._open[event.id].remove_scene(scene.id)
                drop_proposal(self._draft, STORY, scene_draft_id(scene))
                self._result.removed["scene"] += 1
                # One with no locator was imported.
                if scene.locator and scene_mark(scene) not in self._approved:
                    self._result.hand_edits.append(f'{event.id}.yaml: the scene "{scene.name}"')

    def _withdraw_context(self) -> None:
        """Who plays whom, if the ingest said so; and which faction is the party, if that goes."""
        if not self._draft.exists(CONTEXT):
            return
        context = self._draft.edit(CONTEXT, WikiContext)
        party = str(context.get("party"))
        if party in self._open and not self._draft.exists(self._open[party].path):
            context["party"] = None
        kept = []
        for entry in items(context, "recurring_speakers"):
            speaker = Speaker.model_validate(entry)
            labels = filter(None, (speaker.label, speaker.name))
            if not any(self._wrote("plays", n.casefold(), speaker.character or "") for n in labels):
                kept.append(entry)
            elif entry.keys() != {"label", "character"}:
                kept.append({key: value for key, value in entry.items() if key != "character"})
        if kept != items(context, "recurring_speakers"):
            context["recurring_speakers"] = kept or None

    def _note_lost_comments(self) -> None:
        for entity in self._open.values():
            left = comments_of(decode(self._draft.read(entity.path) or b"", entity.path)[0])
            for lost in Counter(c.text for c in entity.comments()) - Counter(c.text for c in left):
                self._result.hand_edits.append(f"{entity.path}: {lost}")

    def _reset_pipeline(self) -> None:
        paths, draft = SourcePaths(self._source_id), self._draft
        for proposal in self._wiki.pending.proposals(self._source_id)[0]:
            self._result.removed["proposal"] += 1
            if proposal.text_source:
                self._result.hand_edits.append(f"{paths.proposal(proposal.id)}: {proposal.text}")
        draft.delete_tree(paths.proposals)
        draft.delete(f"{GRAPHED}/{self._source_id}.yaml")
        for path in (paths.plan, paths.extraction, paths.waiting):
            draft.delete(path)
        if draft.exists(paths.decisions):
            decisions = draft.edit(paths.decisions, Decisions)
            for key in ("approved", "reviewed"):
                decisions.pop(key, None)
