"""Mends a misheard name once: in pending proposals, in the canon, and for every later source."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from auto_lorebook.curation.duplicates import could_be_misheard
from auto_lorebook.curation.entities import rename_entity
from auto_lorebook.curation.merge import merge_entities
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.corrections import Correction, Corrections, CorrectionsFile
from auto_lorebook.lore.entity import Entity, Fact, Scene, entity_path, is_id
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key, word_spans, words
from auto_lorebook.lore.proposal import Linked, Proposal
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.sounds import skeleton
from auto_lorebook.lore.wording import ORDINARY
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import CORRECTIONS
from auto_lorebook.wiki.entity_draft import EntityDrafts
from auto_lorebook.wiki.notes_draft import read_notes, write_notes
from auto_lorebook.wiki.pending_edits import rewrite_pending
from auto_lorebook.wiki.wiki import Wiki


@dataclass(frozen=True)
class Affected:
    """Where the canon has the wrong spelling."""

    facts: list[OwnedFact]
    summaries: list[str]  # entity ids
    names: list[Entity]
    scenes: list[tuple[str, Scene]]  # each with its event's id

    def __bool__(self) -> bool:
        return bool(self.facts or self.summaries or self.names or self.scenes)


class NameFix:
    def __init__(self, wiki: Wiki, wrongs: Sequence[str], right: str) -> None:
        self._wiki, self.right = wiki, one_line(right)
        self.wrongs = [one_line(wrong) for wrong in wrongs]
        if not self.right or not all(self.wrongs) or self.right in self.wrongs:
            raise LoreError("Give the wrong spelling, and then a different, right one.")
        self.mend = Corrections((wrong, self.right) for wrong in self.wrongs).apply

    def remember(self, draft: Draft) -> int:
        """Keeps the correction and applies it to pending proposals. Counts those."""
        stored = draft.edit(CORRECTIONS, CorrectionsFile)
        rows, wanted = items(stored, "corrections"), {w.lower(): w for w in self.wrongs}
        for row in list(rows):
            old = Correction.model_validate(row)
            # An earlier fix that leads to the wrong spelling has to lead on to the right one.
            right = self.right if wanted.pop(old.wrong.lower(), None) else self.mend(old.right)
            row["to" if "to" in row else "right"] = right
            if right == old.wrong:
                rows.remove(row)
        stored["corrections"] = rows + [{"wrong": w, "right": self.right} for w in wanted.values()]
        return rewrite_pending(self._wiki.pending, draft, self._mend_name, self._mend_proposal)

    def _mend_name(self, reference: str) -> str:
        return reference if is_id(reference) else self.mend(reference)

    def _mended_scene(self, scene: Scene) -> dict[str, str]:
        """Those of its texts that change."""
        texts = {"name": scene.name, "summary": scene.summary or ""}
        return {key: self.mend(text) for key, text in texts.items() if self.mend(text) != text}

    def _mended_sets(self, fact: Fact) -> dict[str, str]:
        return {name: self._mend_name(value) for name, value in fact.sets.items()}

    def _mend_proposal(self, proposal: Proposal) -> None:
        proposal.text, proposal.entity = self.mend(proposal.text), self.mend(proposal.entity)
        for aliases in (proposal.aliases, proposal.confirmed_aliases):
            mended = dict.fromkeys(map(self.mend, aliases))
            aliases[:] = [alias for alias in mended if name_key(alias) != proposal.group]
        described: list[Proposal | Linked] = [proposal, *proposal.about]
        for each in described:
            each.summary = each.summary and self.mend(each.summary)
        for linked in proposal.about:
            linked.aliases = list(dict.fromkeys(map(self.mend, linked.aliases)))
        proposal.scenes = [s.model_copy(update=self._mended_scene(s)) for s in proposal.scenes]
        for fact in proposal.facts:
            fact.text = self.mend(fact.text)
        settled = [f'"{wrong}"'.casefold() for wrong in self.wrongs]
        proposal.flags = [f for f in proposal.flags if not any(w in f.casefold() for w in settled)]

    def affected(self) -> Affected:
        index, mend = self._wiki.index, self.mend
        saying = {
            (e, fact.id): OwnedFact(e, fact) for w in self.wrongs for e, fact in index.saying(w)
        }
        for entity in filter(None, map(index.entity, index.setting_attributes())):
            saying |= {(entity.id, f.id): OwnedFact(entity.id, f) for f in entity.facts if f.sets}
        scenes = ((event.id, scene) for event in index.with_scenes() for scene in event.scenes)
        listing = index.listing()
        summaries = {e.id: e.head.get("summary", "") for e in listing}
        named = (index.entity(e.id) for e in listing if mend(e.name) != e.name)
        return Affected(
            [
                held
                for held in saying.values()
                if mend(held.fact.text) != held.fact.text
                or self._mended_sets(held.fact) != held.fact.sets
            ],
            [entity_id for entity_id, text in summaries.items() if mend(text) != text],
            list(filter(None, named)),
            [(event_id, scene) for event_id, scene in scenes if self._mended_scene(scene)],
        )

    def mend_canon(self, draft: Draft, affected: Affected) -> None:
        """Quotes stay as they were heard. An entity is renamed, or merged into its namesake."""
        entities = EntityDrafts(draft)
        for entity_id, fact in affected.facts:
            if (text := self.mend(fact.text)) != fact.text:
                first = fact.text_source or fact.text
                entities[entity_id].set_on_fact(fact.id, text=text, text_source=first)
            if (sets := self._mended_sets(fact)) != fact.sets:
                entities[entity_id].set_on_fact(fact.id, sets=sets)
        for event_id, scene in affected.scenes:
            entities[event_id].set_on_scene(scene.id, **self._mended_scene(scene))
        for entity_id in affected.summaries:
            entities[entity_id].set("summary", self.mend(entities[entity_id].entity.summary or ""))
        for entity in affected.names:
            name = self.mend(entity.name)
            if (other := self.namesake(entity)) and draft.exists(entity_path(other)):
                merge_entities(self._wiki, draft, entity, self._wiki.find(other))
            else:
                rename_entity(self._wiki, draft, entity, name, keep_alias=False)

    def in_notes(self) -> list[str]:
        """The entities whose notes have the wrong spelling."""
        draft = self._wiki.draft("")
        texts = {e: read_notes(draft, e) for e in self._wiki.index.notes_saying(self.wrongs)}
        return [entity_id for entity_id, text in texts.items() if self._mended_prose(text) != text]

    def mend_notes(self, draft: Draft, entity_ids: Sequence[str]) -> None:
        for entity_id in entity_ids:
            write_notes(draft, entity_id, self._mended_prose(read_notes(draft, entity_id)))

    def _mended_prose(self, text: str) -> str:
        """A link's target is left to follow its entity, and a picture keeps its name."""
        from auto_lorebook.readers.notes.links import find_links

        parts: list[str] = []
        done = 0
        for link in find_links(text):
            parts += self.mend(text[done : link.start]), text[link.start : link.end]
            done = link.end
        return "".join([*parts, self.mend(text[done:])])

    def namesake(self, entity: Entity) -> str | None:
        named = self._wiki.index.named(self.mend(entity.name))
        return next((other for other in named if other != entity.id), None)

    def sound_alikes(self) -> list[tuple[str, int]]:
        """Other spellings in the sources that may be the same name, with how often each is said."""
        targets = {name_key(name) for name in (self.right, *self.wrongs)}
        openings = {skeleton(key)[:1] for key in targets}
        sizes = {size for key in targets for size in (key.count(" ") + 1, key.count(" ") + 2, 1)}
        phrases = self._phrases(openings, sizes)
        alike = {key for key in {k for k, _ in phrases} - targets if self._is_alike(key, targets)}
        spelt: dict[str, str] = {}
        times: Counter[str] = Counter()
        for (key, spelling), count in phrases.most_common():
            if key in alike:
                times[spelt.setdefault(key, spelling)] += count
        return times.most_common(12)

    def _phrases(self, openings: set[str], sizes: set[int]) -> Counter[tuple[str, str]]:
        found: Counter[tuple[str, str]] = Counter()
        for text in self._spoken():
            said, spans = words(text), word_spans(text)
            for at in (at for at, word in enumerate(said) if skeleton(word)[:1] in openings):
                for end in (at + size for size in sizes if at + size <= len(said)):
                    found[" ".join(said[at:end]), text[spans[at][0] : spans[end - 1][1]]] += 1
        return found

    def _spoken(self) -> list[str]:
        texts = []
        for info in self._wiki.sources.all()[0]:
            try:
                turns, known = self._wiki.sources.turns(info), self._wiki.sources.corrections(info)
            except LoreError:
                continue  # `check` reports a source that cannot be read
            texts += [self.mend(known.apply(turn.text)) for turn in turns]
        return texts

    def _is_alike(self, key: str, targets: set[str]) -> bool:
        from wordfreq import zipf_frequency

        if any(f" {target} " in f" {key} " for target in targets):
            return False
        if not any(abs(len(key) - len(t)) < 5 and could_be_misheard(key, t) for t in targets):
            return False
        ordinary = " " not in key and zipf_frequency(key, "en") >= ORDINARY
        return not ordinary and not self._wiki.index.named(key)
