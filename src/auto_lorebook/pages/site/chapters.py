"""What stands on a recap's page."""

from dataclasses import dataclass
from urllib.parse import quote

from auto_lorebook.lore.record import one_line
from auto_lorebook.pages.site.catalogue import Catalogue, Tile, shortened
from auto_lorebook.pages.site.statements import ShownScene, Statement, Statements
from auto_lorebook.story.recap import Recap, recaps
from auto_lorebook.wiki.view.seen import FactInView

_SUBJECTS = 8
_FACTS_EACH = 2
_TEASER = 320
_NAMED = 5


@dataclass(frozen=True)
class RecapPage:
    title: str
    played: str | None
    path: str
    teaser: str
    scenes: list[ShownScene]
    learned: list[tuple[Tile, list[Statement]]]
    others: list[Tile]  # the rest of those that something was learned about

    @property
    def url(self) -> str:
        return quote(self.path)


def chapters(catalogue: Catalogue, statements: Statements) -> list[RecapPage]:

    return [_chapter(catalogue, statements, recap) for recap in recaps(catalogue.canon)]


def _chapter(catalogue: Catalogue, statements: Statements, recap: Recap) -> RecapPage:
    title = one_line(statements.title_of(recap.source.title, recap.source.source_id)) or "Untitled"
    scenes = [statements.scene(event.id, scene) for event, scene in recap.scenes]
    by_subject: dict[str, list[FactInView]] = {}
    for held in sorted(recap.learned, key=lambda held: held.fact.status != "authoritative"):
        by_subject.setdefault(held.entity_id, []).append(held)
    subjects = sorted(by_subject, key=lambda subject: -len(by_subject[subject]))
    summaries = [(s.summary, t.secret) for (_, s), t in zip(recap.scenes, scenes, strict=True)]
    leading = [] if any(summary for summary, _ in summaries) else subjects[:_SUBJECTS]
    learned = [
        (catalogue.cards[e], [statements.fact(held, e) for held in by_subject[e][:_FACTS_EACH]])
        for e in leading
    ]
    # A teaser carries no labels, so it holds no secret.
    told = " ".join(summary for summary, secret in summaries if summary and not secret)
    names = [card.name for card in catalogue.cards_of(subjects) if not card.secret]
    return RecapPage(
        title=title,
        played=recap.source.session_date,
        path=catalogue.paths.new("recaps", title),
        teaser=shortened(told or _news_of(names), _TEASER),
        scenes=scenes,
        learned=learned,
        others=catalogue.cards_of(subjects[len(leading) :]),
    )


def _news_of(names: list[str]) -> str:
    if len(names) > _NAMED + 1:
        names = [*names[:_NAMED], f"{len(names) - _NAMED} others"]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return f"We learned more of {listed}." if names else ""
