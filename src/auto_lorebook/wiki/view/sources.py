"""Sources, and quotes from them, through one view."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import Citation
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import Turn, locators_meet, turns_at
from auto_lorebook.lore.view import View
from auto_lorebook.wiki.view.redaction import overlaps, redacted
from auto_lorebook.wiki.view.secrecy import Secrecy
from auto_lorebook.wiki.view.seen import build
from auto_lorebook.wiki.wiki import Wiki


class SourcesInView:
    def __init__(self, wiki: Wiki, view: View, secrecy: Secrecy, *, quotes: bool) -> None:
        self._has_quotes = quotes
        self._wiki, self._view, self._secrecy = wiki, view, secrecy
        self._secret_spans: dict[str, list[Citation]] = {}
        self._turns: dict[str, list[Turn]] = {}
        self._menders: dict[str, Callable[[str], str]] = {}

    def mender(self, source_id: str) -> Callable[[str], str]:
        """Applies a source's corrections. A hidden name is no less hidden for being misheard."""
        if source_id not in self._menders:
            info = self._sources.get(source_id)
            self._menders[source_id] = self._wiki.sources.corrections(info).apply if info else str
        return self._menders[source_id]

    def shown_id(self, source_id: str | None) -> str | None:
        """A source that was given a hidden name for its id goes unnamed."""
        return None if self._secrecy.gives_away(source_id, dated=True) else source_id

    def citation(self, citation: Citation, held: OwnedFact) -> Citation:
        secrecy, restricted = self._secrecy, self._view.audience is not None
        quote = citation.raw_transcript_span if self._has_quotes else None
        if restricted and quote and self._quotes_a_secret(citation, held):
            quote = None
        speaker, locator = (
            None if secrecy.gives_away(text, dated=True) else text
            for text in (citation.speaker, citation.locator)
        )
        return build(
            Citation,
            citation,
            restricted=restricted,
            source_id=self.shown_id(citation.source_id),
            locator=locator,
            speaker=speaker,
            raw_transcript_span=quote,
        )

    def _quotes_a_secret(self, citation: Citation, held: OwnedFact) -> bool:
        source_id = citation.source_id or ""
        source = self._sources.get(source_id)
        # A person who reworded a fact may have been taking a secret out of it.
        if held.fact.text_source and not (source and source.shared):
            return True
        quote = self.mender(source_id)(citation.raw_transcript_span or "")
        secrets = self._secrets_in(source_id)
        stretches = (s for s in secrets if s.locator and not s.raw_transcript_span)
        return (
            self._secrecy.gives_away(quote, dated=True)
            or overlaps(citation, secrets)
            or any(self._lies_in(citation, stretch) for stretch in stretches)
            or self._secrecy.retells(quote, None, held.entity_id)
        )

    def _lies_in(self, citation: Citation, stretch: Citation) -> bool:
        """Where it cannot be told, it may."""
        if (meet := locators_meet(citation.locator, stretch.locator)) is not None:
            return meet
        with suppress(LoreError):
            turns = self._wiki.sources.turns(self._wiki.sources.info(stretch.source_id or ""))
            hidden = turns_at(turns, stretch.locator)
            said = " ".join(turns[n].text for n in hidden)
            cited = set(turns_at(turns, citation.locator))
            return bool(cited & set(hidden)) or overlaps(
                citation, [Citation(raw_transcript_span=said)]
            )
        return True

    def _secrets_in(self, source_id: str) -> list[Citation]:
        """The places in a source that hidden facts and scenes, and pending secrets, cite."""
        if source_id not in self._secret_spans:
            secrecy = self._secrecy
            # What is drawn from a scene cites all of it, however little of that is secret.
            held = (h for h in secrecy.guarded(source_id) if not h.fact.drawn_from)
            facts = [h.fact for h in held if not secrecy.is_visible(h)] + secrecy.removed_facts
            cited = [citation for fact in facts for citation in fact.citations]
            cited += [scene.citation for scene in secrecy.hidden_scenes.values()]
            if source_id in self._sources:
                pending = filter(
                    secrecy.is_secret_proposal, self._wiki.pending.proposals(source_id)[0]
                )
                cited += [c for p in pending for c in (p.citation, *p.also_cited)]
            self._secret_spans[source_id] = [c for c in cited if c.source_id == source_id]
        return self._secret_spans[source_id]

    @cached_property
    def stored(self) -> list[SourceInfo]:
        """All of them, in the order of the story. They are never for showing."""
        return self._wiki.sources.all()[0]

    @cached_property
    def _sources(self) -> dict[str, SourceInfo]:
        return {i.source_id: i for i in self.stored if self._view.has_happened(i.source_id)}

    def source(self, source_id: str | None) -> SourceInfo | None:
        if self._view.is_whole:
            try:
                return self._wiki.sources.info(source_id or "")
            except LoreError:
                return None
        info = self._sources.get(self.shown_id(source_id) or "")
        if info is None or not self._view.audience:
            return info
        secrecy = self._secrecy
        tells = secrecy.gives_away(info.title) or secrecy.retells(info.title, source_id)
        url = info.source_url if info.shared and not secrecy.gives_away(info.source_url) else None
        title = "Untitled" if tells else info.title
        return build(SourceInfo, info, restricted=True, title=title, source_url=url)

    def readable(self) -> list[SourceInfo]:
        readable = (i for i in self._sources.values() if i.shared or not self._view.audience)
        return list(filter(None, (self.source(info.source_id) for info in readable)))

    def may_read(self, source_id: str) -> bool:
        info = self._sources.get(self.shown_id(source_id) or "")
        return info is not None and (info.shared or not self._view.audience)

    def turns(self, source_id: str) -> list[Turn]:
        return self.safe(self._sources[source_id]) if self.may_read(source_id) else []

    def safe(self, info: SourceInfo) -> list[Turn]:
        source_id = info.source_id
        if not self._view.audience:
            return self._wiki.sources.turns(info)
        if source_id not in self._turns:
            mend = self.mender(source_id)
            self._turns[source_id] = redacted(
                self._wiki.sources.turns(info),
                self._secrets_in(source_id),
                lambda text: self._secrecy.gives_away(mend(text), dated=True),
                lambda sentence: self._secrecy.repeats_any_secret(mend(sentence)),
            )
        return self._turns[source_id]
