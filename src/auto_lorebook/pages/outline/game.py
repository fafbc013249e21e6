"""A game's page: its recap, scenes, who appeared, what was learned and what changed."""

from collections import Counter
from collections.abc import Iterator

from auto_lorebook.lore.attributes import KNOWN
from auto_lorebook.lore.entity import CATEGORIES, MAJOR
from auto_lorebook.lore.record import one_line
from auto_lorebook.pages.outline.model import (
    FORMERLY,
    NOTES,
    SECRET,
    Block,
    Line,
    Outline,
    Span,
    capitalised,
    heading,
    joined,
)
from auto_lorebook.pages.outline.notes import add_notes
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.story.recap import GameChange, Recap, changes
from auto_lorebook.wiki.view.dossier import without_copies
from auto_lorebook.wiki.view.seen import FactInView


def game_outline(teller: Teller, game: Recap, *, in_short: bool = False) -> Outline:
    """`in_short` leaves out what was learned, for a document that has every entity anyway."""
    event, source_id = next(iter(game.events), None), game.source.source_id
    teller = teller.on_page(event.id if event else "")
    page = Outline(one_line(game.source.title) or "Untitled", event, game.source)
    recap = [teller.fact(held, {held.entity_id}) for held in game.account]
    for line in recap:
        if line.held and line.held.fact.source_id == source_id:
            line.cites = ()  # it could only cite this game
    summary = one_line(event.summary or "") if event else ""
    if summary and not any(summary in one_line(held.fact.text) for held in game.account):
        page.lead = [Block("paragraph", [Line(teller.text(summary, {teller.here}))])]
    page.add("Recap", (Block("paragraph", [line]) for line in recap))

    present = Counter(
        entity_id
        for _, scene in game.scenes
        for entity_id in dict.fromkeys(teller.canon.targets(scene.present))
    )
    throughout = {e for e, scenes in present.items() if scenes == len(game.scenes)}
    scenes = [teller.scene(holder, scene, throughout) for holder, scene in game.scenes]
    for block in scenes:
        block.lines[0].names_source = False
    page.add("Scenes", scenes)
    page.add("Who appeared", _who_appeared(teller, present))

    changed = changes(teller.canon, game)
    ended = {change.ended.fact.id for change in changed if change.ended}
    learned = [held for held in without_copies(game.learned) if held.fact.id not in ended]
    if not in_short:
        page.add("What was learned", _learned(teller, learned))
    page.add("What changed", _changed(teller, changed))

    told = {held.fact.id for held in (*game.account, *(() if in_short else game.learned))}
    notes = (FactInView(e.id, f) for e in game.events for f in e.facts if f.id not in told)
    page.add(NOTES, teller.paragraphs(notes))
    if event:
        add_notes(page, teller, event, first=False)
    return page


def _who_appeared(teller: Teller, present: Counter[str]) -> Iterator[Block]:
    """Those in the most scenes come first."""
    for category in CATEGORIES:
        if ids := [e for e, _ in present.most_common() if e.startswith(f"{category}/")]:
            label = Span(f"{category.capitalize()}:", is_strong=True)
            yield Block("paragraph", [Line([label, Span(" "), *teller.links(ids)])])


def _learned(teller: Teller, learned: list[FactInView]) -> Iterator[Block]:
    """What matters most as a list, then the rest by subject, the weightiest first."""
    major = [held for held in learned if held.fact.importance == MAJOR]
    yield from teller.items(major)
    subjects: dict[str, list[FactInView]] = {}
    for held in sorted(learned, key=lambda h: (not h.fact.is_believed, -h.fact.importance)):
        if held.fact.importance != MAJOR:
            subjects.setdefault(held.entity_id, []).append(held)
    if major and subjects:
        yield heading(Span("Also learned"))
    weights = {e: sum(held.fact.importance for held in facts) for e, facts in subjects.items()}
    for subject in sorted(subjects, key=lambda entity_id: -weights[entity_id]):
        yield teller.entry(teller.resting_on([teller.link(subject)]), subjects[subject])


def _changed(teller: Teller, changed: list[GameChange]) -> Iterator[Block]:
    values = [change for change in changed if change.kind == "set"]
    # Most other attributes, such as a species, were always so and have only now been learned.
    news = [c for c in values if c.attribute in KNOWN or c.by.fact.ends]
    details = [c for c in values if c.attribute not in KNOWN and not c.by.fact.ends]
    parts = {
        "Threads": list(_threads(teller, changed)),
        "How things stood afterwards": list(_attributes(teller, news)),
        "No longer true": list(_endings(teller, changed)),
        "New details": list(_attributes(teller, details)),
    }
    for title, blocks in parts.items():
        if blocks:
            yield from (heading(Span(title)), *blocks)


def _threads(teller: Teller, changed: list[GameChange]) -> Iterator[Block]:
    for kind in ("opened", "advanced", "closed"):
        for change in (change for change in changed if change.kind == kind):
            label = Span(f"{capitalised(kind)}:", is_strong=True)
            line = teller.resting_on([label, Span(" "), teller.link(change.entity_id)], [change.by])
            line.aside = [teller.value(change.value)] if change.value else []
            yield Block("item", [line])


def _attributes(teller: Teller, changed: list[GameChange]) -> Iterator[Block]:
    """A line for each entity, and another for what is secret."""
    rows: dict[tuple[str, bool], list[GameChange]] = {}
    for change in changed:
        rows.setdefault((change.entity_id, teller.is_secret(change.by)), []).append(change)
    for (entity_id, _), row in rows.items():
        values = (
            [Span(f"{c.attribute}: "), teller.value(c.value) if c.value.text else Span("none")]
            for c in row
            if c.value
        )
        spans = [teller.link(entity_id), Span(" — "), *joined(values, "; ")]
        facts = {change.by.fact.id: change.by for change in row}
        yield Block("item", [teller.resting_on(spans, list(facts.values()))])


def _endings(teller: Teller, changed: list[GameChange]) -> Iterator[Block]:
    for change in changed:
        if change.ended:
            line = teller.fact(change.ended, set(), until=False)
            line.labels = [label for label in line.labels if label != FORMERLY]
            if teller.is_secret(change.by) and SECRET not in line.labels:
                line.labels = [SECRET, *line.labels]
            yield Block("item", [line])
