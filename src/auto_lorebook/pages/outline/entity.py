"""An entity's page: how it stands, then its past, then what other pages say of it."""

from collections.abc import Iterable, Iterator, Sequence

from auto_lorebook.lore.attributes import PROGRESS, STATE
from auto_lorebook.lore.entity import ACCOUNT, RELATIONSHIPS
from auto_lorebook.lore.names import words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.transcript import locator_start
from auto_lorebook.pages.outline.model import (
    DISPROVEN,
    FORMERLY,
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
from auto_lorebook.pages.outline.ties import Ties, is_arrow, key
from auto_lorebook.pages.summaries import standing_prose
from auto_lorebook.story.recap import game_source
from auto_lorebook.wiki.view.dossier import (
    HISTORY,
    by_section,
    facts_of,
    mentioned_by,
    section_of,
    section_title,
    without_copies,
)
from auto_lorebook.wiki.view.present import is_open
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity

_LONG_SECTION = 24  # facts
_THIN = 2  # facts of its own, up to which a page also tells those that only name it
_MOST_NAMING = 12  # such facts
_MOST_READ = 40  # other entities; a name that more of them use is only listed, to bound the cost


def entity_outline(teller: Teller, entity: SeenEntity, *, relations: bool = True) -> Outline:
    """Without `relations`, a fact that has one is told like any other."""
    return _EntityPage(teller.on_page(entity.id), entity).outline(relations)


class _EntityPage:
    def __init__(self, teller: Teller, entity: SeenEntity) -> None:
        self._teller, self._canon, self._entity, self._here = (
            teller,
            teller.canon,
            entity,
            entity.id,
        )
        self._facts = facts_of(self._canon, entity)
        self._untold = {key(held): held for held in without_copies(self._facts)}
        self._appearances = self._scenes_by_game()

    def outline(self, with_relations: bool) -> Outline:
        teller, entity, here = self._teller, self._entity, self._here
        page = Outline(one_line(entity.name), entity)
        page.generated = list(self._generated())
        page.lead = list(self._lead())
        page.infobox = [*self._attributes(), *self._games()]
        disproven = self._take(h for h in self._untold.values() if h.fact.status == DISPROVEN)
        self._take(held for held in self._untold.values() if self._is_in_infobox(held))
        steps = (h for h in self._untold.values() if not (with_relations and is_arrow(h)))
        story = self._take(steps) if entity.category == "threads" else []
        backlinks = mentioned_by(self._canon, here)
        is_thin = len(entity.facts) <= _THIN and len(self._facts) <= _MOST_NAMING
        if is_thin and 0 < len(backlinks) <= _MOST_READ:
            self._untold |= {key(held): held for held in self._naming()}

        # The lists choose their facts first, though they stand after the entity's own.
        ties = Ties(teller, entity, self._facts if with_relations else (), self._untold)
        lists = {
            "Who and what is here": ties.here(),
            "Holds": ties.holds(),
            "Members": ties.members(),
            "Open threads": list(ties.threads(other for other, _ in backlinks)),
        }
        relations = ties.relations()
        own = self._take(held for held in self._untold.values() if held.entity_id == here)
        present, former, history = self._by_time(own)
        sections = by_section(present)
        unlisted = sections.pop(RELATIONSHIPS, [])

        page.add("The story so far", self._by_game(story))
        page.add("What happened", teller.paragraphs(sections.pop(ACCOUNT, [])))
        for section, facts in sections.items():
            page.add(section_title(section), self._section(facts))
        page.add("Scenes", (teller.scene(entity, scene) for scene in entity.scenes))
        page.add("Relationships", [*self._section(unlisted), *relations])
        for title, blocks in lists.items():
            page.add(title, blocks)
        page.add("Formerly", teller.items(teller.in_order(former), FORMERLY))
        page.add("History", self._by_game(history, self._appearances))
        page.add("Disproven", teller.items(disproven, DISPROVEN))
        page.add("From other pages", self._elsewhere())
        shown = ties.listed.union(held.entity_id for held in (*self._untold.values(), *story))
        page.mentioned_by = [Span(one_line(name), e) for e, name in backlinks if e not in shown]
        add_notes(page, teller, entity, first=True)
        return page

    def _naming(self) -> list[FactInView]:
        """The latest of the facts that name it, and that the page does not have already."""
        known = {held.fact.copy_key or key(held) for held in self._facts}
        naming = [
            held
            for held in without_copies(self._canon.naming(self._here))
            if (held.fact.copy_key or key(held)) not in known
            and held.fact.status != DISPROVEN
            and held.fact.section != ACCOUNT
        ]
        return self._teller.in_order(naming)[-_MOST_NAMING:]

    def _take(self, facts: Iterable[FactInView]) -> list[FactInView]:
        return [self._untold.pop(key(held)) for held in list(facts)]

    def _is_in_infobox(self, held: FactInView) -> bool:
        """Whether it is only "Race: Elf", and the infobox says that."""
        values = (self._entity.now.get(name) for name in held.fact.sets)
        is_shown = any(value and value.fact and value.fact.id == held.fact.id for value in values)
        return is_shown and held.entity_id == self._here and held.fact.is_a_label

    def _by_time(self, own: list[FactInView]) -> tuple[list[FactInView], ...]:
        """What holds now, what was once so, and what happened."""
        present, former, history = [], [], []
        for held in own:
            fact = held.fact
            if section_of(fact) == ACCOUNT:
                present.append(held)
            elif section_of(fact) == HISTORY:
                history.append(held)
            elif not self._teller.is_past(held):
                present.append(held)
            elif not fact.former and self._teller.game(fact.source_id):
                history.append(held)  # nobody said that it ended, but it was so in that game
            else:
                former.append(held)
        return present, former, history

    def _lead(self) -> Iterator[Block]:
        """A summary that only repeats a fact is that fact, with its citation and labels."""
        if not (summary := self._entity.summary):
            return
        said = words(summary)
        own = (held for held in self._untold.values() if held.entity_id == self._here)
        same = [
            h for h in own if len(h.fact.text) < 2 * len(summary) and words(h.fact.text) == said
        ]
        if not same and any(one_line(summary) in one_line(f.text) for f in self._entity.account):
            return  # an event's own text has it
        if not same:
            yield Block("paragraph", [Line(self._teller.text(summary, {self._here}))])
        elif same[0].fact.is_believed and not self._teller.is_past(same[0]):
            yield Block("paragraph", [self._teller.fact(self._take(same[:1])[0], {self._here})])

    def _generated(self) -> Iterator[Line]:
        sentences = standing_prose(self._canon, self._here)
        by_id = {held.fact.id: held for held in reversed(self._facts)} if sentences else {}
        linked = {self._here}
        for sentence in sentences:
            cites = [by_id[cited] for cited in sentence.facts if cited in by_id]
            yield Line(self._teller.text(sentence.text, linked), cites=cites)

    def _attributes(self) -> Iterator[tuple[str, Line]]:
        for name, value in self._entity.now.items():
            facts = [FactInView(self._here, value.fact)] if value.fact else []
            line = self._teller.resting_on([self._teller.value(value)], facts)
            # Everyone is active unless told otherwise, so only a secret return is worth a line.
            if (name, value.text) != (STATE, "active") or line.labels:
                yield capitalised(name), line

    def _games(self) -> Iterator[tuple[str, Line]]:
        """Where it comes in the story. For a name that came up once, that says too little."""
        cited = {held.fact.source_id for held in self._facts} | self._appearances.keys()
        games = self._teller.in_game_order([s for s in cited if s and game_source(self._canon, s)])
        if not games or not (games[1:] or self._entity.now):
            return
        seen = [source_id for source_id in games if source_id in self._appearances]
        if self._entity.category == "threads":
            closing = None if is_open(self._entity) else self._entity.now[PROGRESS].fact
            last = {"Closed": closing.source_id or ""} if closing else {"Latest": games[-1]}
            rows = {"Opened": games[0], **last}
        else:
            rows = {"Introduced": games[0], "Last seen": seen[-1] if seen else games[0]}
        for number, (label, source_id) in enumerate(rows.items()):
            if (game := self._teller.game(source_id)) and (not number or source_id != games[0]):
                yield label, Line([game])

    def _section(self, facts: list[FactInView]) -> Iterable[Block]:
        """What is sure and matters most comes first. A long section is cut up by game."""
        games = {held.fact.source_id for held in facts}
        if len(facts) > _LONG_SECTION and 1 < len(games) < len(facts) / 2:
            return self._by_game(facts)
        is_secret = self._teller.is_secret
        facts = sorted(
            facts, key=lambda h: (not h.fact.is_believed, is_secret(h), -h.fact.importance)
        )
        return self._teller.paragraphs(facts)

    def _scenes_by_game(self) -> dict[str, list[list[Span]]]:
        """The scenes that it was in. Those of no game are under the empty id."""
        teller, found = self._teller, []
        for event in teller.entities(self._canon.events_with(self._entity)):
            for scene in event.scenes:
                if event.id != self._here and self._here in self._canon.targets(scene.present):
                    game = teller.game(scene.source_id or event.recap_of)
                    name, source_id = one_line(scene.name), game.game if game else None
                    is_the_games = source_id and event.recap_of == source_id
                    link = Span(name, game=source_id) if is_the_games else Span(name, event.id)
                    note = [Span(" (secret)")] if teller.is_secret_scene(event.id, scene) else []
                    found.append((locator_start(scene.locator), source_id or "", [link, *note]))
        by_game: dict[str, list[list[Span]]] = {}
        for _, source_id, spans in sorted(found, key=lambda row: row[0]):
            by_game.setdefault(source_id, []).append(spans)
        return by_game

    def _by_game(
        self, facts: Sequence[FactInView], scenes: dict[str, list[list[Span]]] | None = None
    ) -> Iterator[Block]:
        """What no game told is background, and comes first."""
        teller, scenes = self._teller, scenes or {}
        told: dict[str, list[FactInView]] = {source_id: [] for source_id in scenes}
        for held in facts:
            is_played = game_source(self._canon, held.fact.source_id)
            told.setdefault(is_played.source_id if is_played else "", []).append(held)
        for source_id in ("", *teller.in_game_order(told.keys() - {""})):
            run = told.get(source_id, [])
            if title := teller.game(source_id):
                yield heading(title)
                run = teller.in_order(run)
            yield from teller.paragraphs(run)
            if source_id in scenes:
                yield Block(
                    "note", [Line([Span("Appears in: "), *joined(scenes[source_id], " · ")])]
                )

    def _elsewhere(self) -> Iterator[Block]:
        teller = self._teller
        by_holder: dict[str, list[FactInView]] = {}
        for held in self._untold.values():
            by_holder.setdefault(held.entity_id, []).append(held)
        for holder, facts in sorted(by_holder.items(), key=lambda pair: teller.link(pair[0])):
            now: list[FactInView] = []
            past: list[FactInView] = []
            for held in teller.in_order(facts):
                (past if teller.is_past(held) else now).append(held)
            head = teller.resting_on([teller.link(holder)])
            if holder.startswith("threads/") and (thread := teller.entity(holder)):
                head.aside = [teller.value(thread.now[PROGRESS])]
            yield teller.entry(head, now, past)
