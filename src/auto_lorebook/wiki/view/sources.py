"""Sources, and quotes from them, through one view."""

from collections.abc import Callable
from functools import cached_property

from auto_lorebook.lore.entity import Citation, Fact
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.lore.view import View
from auto_lorebook.wiki.view.redaction import overlaps, redacted
from auto_lorebook.wiki.view.secrecy import Secrecy
from auto_lorebook.wiki.wiki import Wiki


class SourcesInView:
    def __init__(self, wiki: Wiki, view: View, secrecy: Secrecy) -> None:
        self._wiki, self._view, self._secrecy = wiki, view, secrecy
        self._secret_spans: dict[str, list[Citation]] = {}
        self._turns: dict[str, list[Turn]] = {}
        self._menders: dict[str, Callable[[str], str]] = {}

    def _mender(self, info: SourceInfo) -> Callable[[str], str]:
        """A hidden name is no less hidden for having been misheard."""
        if info.source_id not in self._menders:
            self._menders[info.source_id] = self._wiki.sources.corrections(info).apply
        return self._menders[info.source_id]

    def citation(self, citation: Citation, fact: Fact) -> Citation:
        if not self._view.audience:
            return citation
        quote, speaker = citation.raw_transcript_span, citation.speaker
        source = self._sources.get(citation.source_id or "")
        mended = self._mender(source)(quote) if source and quote else quote
        # A person who reworded a fact may have been taking a secret out of it.
        reworded = fact.text_source and not (source and source.shared)
        secrets = self._secrets_in(citation.source_id or "")
        if reworded or self._secrecy.gives_away(mended, dated=True) or overlaps(citation, secrets):
            quote = None
        speaker = None if self._secrecy.gives_away(speaker, dated=True) else speaker
        return citation.model_copy(update={"raw_transcript_span": quote, "speaker": speaker})

    def _secrets_in(self, source_id: str) -> list[Citation]:
        """The places in a source that hidden facts and scenes, and pending secrets, cite."""
        if source_id not in self._secret_spans:
            # What is drawn from a scene cites all of it, however little of that is secret.
            held = (h for h in self._wiki.index.guarded(source_id) if not h.fact.drawn_from)
            cited = [c for h in held if not self._secrecy.is_visible(h) for c in h.fact.citations]
            cited += [scene.citation for scene in self._secrecy.hidden_scenes.values()]
            pending = (
                self._wiki.pending.proposals(source_id)[0] if source_id in self._sources else []
            )
            cited += [c for p in pending if p.secret for c in (p.citation, *p.also_cited)]
            self._secret_spans[source_id] = [c for c in cited if c.source_id == source_id]
        return self._secret_spans[source_id]

    @cached_property
    def _sources(self) -> dict[str, SourceInfo]:
        infos = self._wiki.sources.all()[0]
        return {info.source_id: info for info in infos if self._view.has_happened(info.source_id)}

    def source(self, source_id: str | None) -> SourceInfo | None:
        if self._view.is_whole:
            try:
                return self._wiki.sources.info(source_id or "")
            except LoreError:
                return None
        info = self._sources.get(source_id or "")
        if info is None or not self._view.audience:
            return info
        shown = {"source_id", "source_type", "session_date", "shared"}
        seen = SourceInfo(
            **info.model_dump(include=shown | ({"source_url"} if info.shared else set()))
        )
        seen.title = "Untitled" if self._secrecy.gives_away(info.title) else info.title
        return seen

    def readable(self) -> list[SourceInfo]:
        readable = (i for i in self._sources.values() if i.shared or not self._view.audience)
        return [self.source(info.source_id) or info for info in readable]

    def turns(self, source_id: str) -> list[Turn]:
        info = self._sources.get(source_id)
        return [] if info is None or (self._view.audience and not info.shared) else self.safe(info)

    def safe(self, info: SourceInfo) -> list[Turn]:
        source_id = info.source_id
        if not self._view.audience:
            return self._wiki.sources.turns(info)
        if source_id not in self._turns:
            mend = self._mender(info)
            self._turns[source_id] = redacted(
                self._wiki.sources.turns(info),
                self._secrets_in(source_id),
                lambda text: self._secrecy.gives_away(mend(text), dated=True),
            )
        return self._turns[source_id]
