"""Events in the order of their in-world dates."""

from collections.abc import Mapping
from dataclasses import dataclass

from auto_lorebook.lore.calendar import Calendar
from auto_lorebook.lore.entity import SECRET_LABEL, WorldDate
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import labelled
from auto_lorebook.wiki.view.seen import SeenEntity


@dataclass(frozen=True)
class Timeline:
    dated: list[SeenEntity]  # earliest first
    undated: list[SeenEntity]
    calendar: Calendar

    @property
    def current(self) -> SeenEntity | None:
        return self.dated[-1] if self.dated else None

    def next_date(self) -> WorldDate:
        if not self.current or not self.current.date:
            raise LoreError(
                "No event has a date yet. Give the first with "
                "`auto-lorebook timeline add NAME --date YEAR-MONTH-DAY`."
            )
        if fault := self.calendar.fault(self.current.date):
            raise LoreError(f"The date of {self.current.name} has to be mended first: {fault}")
        return self.calendar.after(self.current.date)

    def reordering(self, dates: Mapping[str, WorldDate]) -> str | None:
        """The question to ask, if these new dates, by id, would move one event past another."""
        old = {event.id: event.date for event in self.dated if event.date}
        new = old | {event_id: date for event_id, date in dates.items() if event_id in old}
        for event in (event for event in self.dated if event.id in dates):
            was, now = old[event.id].order, new[event.id].order
            earlier = [e for e in self.dated if old[e.id].order < was]
            later = [e for e in self.dated if old[e.id].order > was]
            passed = [("before", e) for e in earlier if new[e.id].order > now]
            passed += [("after", e) for e in reversed(later) if new[e.id].order < now]
            if passed:
                bounds = [f"from {self.calendar.spell(old[e.id])}" for e in earlier[-1:]]
                bounds += [f"up to {self.calendar.spell(old[e.id])}" for e in later[:1]]
                (side, other), room = passed[0], " ".join(bounds)
                moved = f"That puts {event.name} {side} {other.name}"
                return f"{moved}; it keeps its place {room}. Move it?"
        return None


def timeline(canon: Canon) -> Timeline:
    """Events of one date stand in the order in which the sources tell of them."""
    places = canon.places

    def order(event: SeenEntity) -> tuple[tuple[int, ...], int]:
        cited = [*(s.source_id for s in event.scenes), *(f.source_id for f in event.facts)]
        told = (places.get(source_id or "") for source_id in cited)
        first = min((place for place in told if place is not None), default=len(places))
        return event.date.order if event.date else (), first

    events = sorted(canon.in_category("events"), key=order)
    return Timeline(
        [event for event in events if event.date],
        [event for event in events if not event.date],
        canon.calendar,
    )


def gist(event: SeenEntity) -> str | None:
    """Its summary; or else its first fact, with any label; or else a scene's summary."""
    facts = (labelled(f) for f in (*event.account, *event.facts) if f.status != "disproven")
    scenes = (SECRET_LABEL * s.secret + s.summary for s in event.scenes if s.summary)
    return event.summary or next(facts, None) or next(scenes, None)


def story_date(canon: Canon) -> str | None:
    """The date of the latest event in view, as the calendar writes it."""
    events = (canon.entity(event_id) for event_id in canon.wiki.index.latest_dated())
    date = next((event.date for event in events if event and event.date), None)
    return canon.calendar.spell(date) if date else None
