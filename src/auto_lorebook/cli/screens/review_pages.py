"""The course of a review: new names, then pages of proposals, with a card for any that needs it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from auto_lorebook.app.workspace import Workspace
from auto_lorebook.cli.screens.names import NameList
from auto_lorebook.cli.screens.page import Page
from auto_lorebook.cli.screens.review import ReviewScreen, in_the_past
from auto_lorebook.cli.screens.screen import Key
from auto_lorebook.cli.screens.sheet import Sheet, needs_its_card
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.review import decisions as d
from auto_lorebook.review.names import NewName
from auto_lorebook.review.session import Session


class ReviewPages(ReviewScreen):
    def __init__(self, work: Workspace, session: Session) -> None:
        super().__init__(work, session)
        self._sheet = Sheet(session)
        self._name_list = NameList(self, self._decide_together, self._known_names)
        self._names: list[NewName] = []
        self._list: Sheet | NameList | None = None  # None while a card is shown
        # Those to be shown as cards. A page of one would only show less than its card.
        self._opened = {p.key for p in session.queue} if len(session.queue) == 1 else set()
        self._opened_before: dict[int, set[tuple[str, str]]] = {}  # by the step that undo takes
        self._unseen: int | None = None  # a card's lines below the screen, once it is drawn
        self._step = 1
        self._choose_view()

    def _choose_view(self) -> None:
        session = self._session
        self._sheet.forget_page()
        self._name_list.forget_page()
        self._list = self._unseen = None
        if not self._card or self._card.proposal.key in self._opened:
            return
        session.put_first(next((p for p in session.queue if p.key in self._opened), None))
        self._card = session.card()
        if not self._card or self._card.proposal.key in self._opened:
            return
        self._names = session.new_names()
        if self._names:
            self._list = self._name_list
        elif not needs_its_card(self._card):
            self._list = self._sheet

    def _then(self, act: Callable[[], str]) -> str:
        opened = set(self._opened) if not self._list else set()
        try:
            return super()._then(act)
        finally:
            self._opened_before.setdefault(self._session.steps, opened)
            self._choose_view()

    def _undo(self) -> str:
        """Goes back to the page or the card on which the key was pressed."""

        def undo() -> str:
            label = self._session.undo()
            self._opened = self._opened_before.pop(self._session.steps + 1, set())
            return label

        return self._then(undo)

    def draw(self, page: Page, height: int) -> None:
        if self._card and self._list is self._name_list:
            self._name_list.draw(page, height, self._names, self._card.source_title)
            return
        if self._card and self._list is self._sheet:
            if self._sheet.draw(page, height, self._progress):
                return
            self._opened.add(self._card.proposal.key)
            self._list = None
            self.app.invalidate()  # the keys at the foot are now a card's
        super().draw(page, height)
        unseen = len(page.lines) - height - self.scroll
        if unseen != self._unseen:
            self.app.invalidate()  # the foot says what Enter does, which depends on this
        self._unseen, self._step = unseen, max(height - 2, 1)

    def _back(self) -> str:
        self._opened.clear()
        return self._then(str)

    def keys(self) -> Sequence[Key]:
        on_card = super().keys()
        if not self._list:
            back = Key("Esc", "back", "Go back to the page of proposals.", self._back)
            is_opened = self._card and not needs_its_card(self._card)
            return [*self._enter(), *on_card, *([back] if is_opened else [])]
        own = self._sheet_keys() if self._list is self._sheet else self._name_keys()
        name = self._name_list.pointed if self._list is self._name_list else None
        near = name.proposals[0] if name else self._sheet.pointed or self._session.queue[0]
        common = [key for key in self._citer.keys(near) if key.key in ("p", "+")]
        common += (key for key in on_card if key.key in ("u", "q"))
        # The bar is kept to one line, which leaves the page more room.
        unlisted = () if self._list is self._sheet else ("+", "u")
        return [*own, *(replace(key, label="") if key.key in unlisted else key for key in common)]

    def _enter(self) -> list[Key]:
        """Reads on through a long card and then approves it, unless it is in doubt."""
        if not (card := self._card) or not card.proposal.stage or card.flags:
            return []
        unseen, below = self._unseen, self.scroll + self._step

        def go() -> str | None:
            if unseen is None:
                return None
            if unseen <= 0:
                return self._decide(d.Approve())
            self._unseen, self.scroll = None, below
            return None

        label = "approve" if unseen is not None and unseen <= 0 else "read on"
        return [Key("Enter", label, "Show more of it, and at its end approve it.", go)]

    def _sheet_keys(self) -> list[Key]:
        sheet = self._sheet
        help = "Approve each ✓ on this page, reject each ✗, and open each ? as a card."

        def edit(proposal: Proposal) -> str | None:
            self._open(proposal)
            return next((key.act() for key in self.keys() if key.key == "e"), None)

        return [
            *sheet.keys("approve", "reject", help, self._carry_out),
            Key("A", "", "The same as Enter.", lambda: self._carry_out() if sheet.shown else None),
            Key("o", "open", "Open its card, which has every edit.", sheet.on_pointed(self._open)),
            Key("e", "edit", "Open its card, and edit it.", sheet.on_pointed(edit)),
        ]

    def _name_keys(self) -> list[Key]:
        pointed = self._name_list.on_pointed
        return [
            *self._name_list.own_keys(),
            Key(
                "f",
                "spelling",
                "Correct its spelling, here and in later sources.",
                pointed(lambda new: self._ask_spelling(new.name)),
            ),
            Key(
                "o",
                "",
                "Open the card of its first proposal.",
                pointed(lambda new: self._open(new.proposals[0])),
            ),
        ]

    def _open(self, proposal: Proposal) -> None:
        self._opened.add(proposal.key)
        self._session.put_first(proposal)
        self._card = self._session.card()
        self._choose_view()

    def _carry_out(self) -> str:
        sheet, session = self._sheet, self._session
        page = d.DecidePage(sheet.marked("yes"), sheet.marked("no"), sheet.marked("later"))
        in_doubt = {proposal.key for proposal in sheet.marked("card")}
        sheet.to_top()

        def decide() -> str:
            label = session.decide_together(page) if page.proposals else ""
            self._opened |= in_doubt
            return label

        label = in_the_past(self._then(decide))
        if held := {p.key for p in page.approve} & {p.key for p in session.queue}:
            label += f". {len(held)} held back for another look"
        return label

    def _decide_together(self, decision: d.Together) -> str:
        return in_the_past(self._then(lambda: self._session.decide_together(decision)))

    def _known_names(self) -> list[str]:
        pending = (proposal.entity for proposal in self._session.queue if not proposal.stage)
        new = (new.name for new in self._names)
        return [*dict.fromkeys([*new, *pending, *self._wiki.index.all_names()])]
