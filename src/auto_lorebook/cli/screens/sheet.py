"""A page of proposals by entity, each with enough in view to be judged there."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from auto_lorebook.cli.screens.checklist import GUTTER, LABELS, Checklist, Row
from auto_lorebook.cli.screens.page import Page, styled
from auto_lorebook.cli.screens.sheet_row import draw_row, heading
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.review.card import Card
from auto_lorebook.review.session import Session

_LOOK_AHEAD = 24  # entities that may be passed over for a smaller one that fills the page
_SMALLEST = 3  # rows for an entity: its name, a fact and a quote
_TALL = 32  # rows; with more, quotes are longer and entities stand apart


def needs_its_card(card: Card) -> bool:
    """It is a long text, or takes more than a yes or a no."""
    return card.is_disputed or card.proposal.kind in ("story", "account")


class Sheet(Checklist[Proposal]):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._seen: dict[tuple[str, str], tuple[Proposal, Card] | None] = {}

    def forget_page(self) -> None:
        super().forget_page()
        self._seen = {}

    def draw(self, page: Page, height: int, progress: Callable[[int], str]) -> bool:
        """Draws nothing, and says so, if the first proposal alone is too much for the page."""
        is_tall = height > _TALL
        groups = self._fill(page.width - GUTTER, height - 1, is_tall)
        self.start_page([row for _, rows in groups for row in rows])
        if not groups:
            return False
        source = self._card(self.shown[0].item).source_title
        page.add_title(styled((source, "dim")), progress(len(self.shown)))
        position = 0
        for total, rows in groups:
            if is_tall:
                page.add()
            more = f"  {total - len(rows)} more to come" if total > len(rows) else ""
            page.add_cut(*heading(self._card(rows[0].item)), (more, "dim"))
            for _ in rows:
                self.draw_row(page, position)
                position += 1
        return True

    def _fill(self, width: int, room: int, is_tall: bool) -> list[tuple[int, list[Row[Proposal]]]]:
        """Whole entities, with how many proposals each has. Only one too big for a page is cut."""
        queue, labels, passed = self._session.queue, len(LABELS), 0
        first = (queue[0].source_id, queue[0].stage)
        groups: dict[str, list[Proposal]] = {}
        for proposal in takewhile(lambda p: (p.source_id, p.stage) == first, queue):
            groups.setdefault(proposal.group, []).append(proposal)
        taken: list[tuple[int, list[Row[Proposal]]]] = []
        for group in groups.values():
            left, rows = room - (2 if is_tall else 1), list[Row[Proposal]]()
            is_whole = True
            for row in self._rows(group, width, 4 if is_tall else 2):
                if len(row.body.lines) > left or len(rows) == labels:
                    is_whole = False
                    break
                rows.append(row)
                left -= len(row.body.lines)
            if rows and (is_whole or not taken):
                taken.append((len(group), rows))
                room, labels = left, labels - len(rows)
            else:
                passed += 1
            is_full = room < _SMALLEST or passed > _LOOK_AHEAD
            if not taken or is_full or (not is_whole and not passed):
                break
        return taken

    def _rows(self, group: Sequence[Proposal], width: int, quoted: int) -> Iterator[Row[Proposal]]:
        told: set[str] = set()
        for proposal in group:
            if proposal.key not in self._seen:
                self._seen[proposal.key] = self._session.look_at(proposal)
            if (seen := self._seen[proposal.key]) and not needs_its_card(seen[1]):
                (fresh, card), body = seen, Page(width)
                draw_row(body, card, quoted, told)
                # A mark was given to the flags in view then, so a new flag unticks the row.
                yield Row((fresh.key, *card.flags), fresh, body, "card" if card.flags else "yes")

    def _card(self, proposal: Proposal) -> Card:
        seen = self._seen[proposal.key]
        assert seen
        return seen[1]
