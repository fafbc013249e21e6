"""Review by keyboard: turns each key into a decision for the session."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from auto_lorebook.app.workspace import Workspace
from auto_lorebook.cli.screens.card import draw_card
from auto_lorebook.cli.screens.page import Page
from auto_lorebook.cli.screens.screen import Key, Screen
from auto_lorebook.curation.correct import NameFix
from auto_lorebook.lore.entity import CATEGORIES, SECTIONS, STATUSES, Category, Status
from auto_lorebook.review import decisions as d
from auto_lorebook.review.card import Card
from auto_lorebook.review.session import Session

_PAST = {"Approve": "Approved", "Reject": "Rejected", "Move": "Moved", "Set": "Changed"}


class ReviewScreen(Screen):
    def __init__(self, work: Workspace, session: Session) -> None:
        super().__init__()
        self._work, self._wiki, self._session = work, work.wiki, session
        self._card = session.card()

    def draw(self, page: Page, height: int) -> None:
        session = self._session
        approved, rejected = session.tally["approved"], session.tally["rejected"]
        done = approved + rejected + len(session.put_off)
        if self._card:
            progress = f"{done + 1} of {done + len(session.queue)}   ✓ {approved}  ✗ {rejected}"
            draw_card(page, self._card, progress, height)
            return
        page.add(("That was the last one.", "bold"))
        page.add()
        page.add(
            f"{approved} approved, {rejected} rejected, {len(session.put_off)} left for later."
        )

    def keys(self) -> Sequence[Key]:
        last = [
            Key(
                "u", "undo", "Undo the last thing you did.", lambda: self._then(self._session.undo)
            ),
            Key("q", "quit", "Quit. What is undecided waits for next time.", self.close),
        ]
        if not self._card:
            return last
        return [*self._deciding(self._card), *self._adjusting(self._card), *last]

    def _key(self, key: str, label: str, help: str, decision: d.Decision) -> Key:
        return Key(key, label, help, lambda: self._decide(decision))

    def _deciding(self, card: Card) -> list[Key]:
        key, name = self._key, card.proposal.entity
        if card.counterpart and card.proposal.contradicts:
            keys = [
                key(
                    "1",
                    "it supersedes",
                    "Approve; the old fact is disproven.",
                    d.Approve("supersedes"),
                ),
                key("2", "it is hearsay", "Approve, as hearsay.", d.Approve("hearsay")),
                key("3", "both hold", "Approve; the old fact stands too.", d.Approve("separate")),
                key("a", "", "Approve, once you have chosen 1, 2 or 3.", d.Approve()),
            ]
        else:
            keys = [key("a", "approve", "Approve.", d.Approve())]
        if card.counterpart and not card.proposal.contradicts:
            keys.append(
                key("3", "it is new", "Approve as a fact of its own.", d.Approve("separate"))
            )
        rest = len(card.upcoming) + 1
        return [
            *keys,
            key("r", "reject", "Reject. It will not be proposed again.", d.Reject()),
            key("l", "later", "Leave it for another time.", d.Later()),
            key(
                "A",
                f"approve {rest}" if card.upcoming else "",
                f"Approve the rest for {name}, except any that are flagged.",
                d.ApproveRest(),
            ),
            key(
                "R",
                f"reject {rest}" if card.upcoming else "",
                f"Reject the rest for {name}.",
                d.RejectRest(),
            ),
            key("I", "", f"Reject them, and never propose the name {name} again.", d.IgnoreName()),
        ]

    def _adjusting(self, card: Card) -> list[Key]:
        proposal = card.proposal
        return [
            Key(
                "e",
                "edit",
                "Edit the wording. The quote stays as it was said.",
                lambda: self._edit(card),
            ),
            Key(
                "n",
                "entity",
                "Give it to another entity, old or new.",
                lambda: self._reroute(False),
            ),
            Key(
                "N",
                "",
                "Give the rest too: mends a name, or joins two.",
                lambda: self._reroute(True),
            ),
            Key(
                "c",
                "" if card.entity else "category",
                "Change a new entity's category.",
                self._category,
            ),
            Key("s", "section", "Change its section on the page.", lambda: self._section(card)),
            Key("t", "status", "Change its status: hearsay, speculation and so on.", self._status),
            Key("f", "fix name", "Fix a misheard name, everywhere.", lambda: self._correct(card)),
            Key("y", "alias", "Confirm a suggested alias, or type one.", lambda: self._alias(card)),
            self._key(
                "x", "secret", "Mark it secret, or not.", d.Amend(secret=not proposal.secret)
            ),
        ]

    def _edit(self, card: Card) -> None:
        self.ask("The fact", lambda text: self._decide(d.Amend(text=text)), card.proposal.text)

    def _reroute(self, rest: bool) -> None:
        names = [*(p.entity for p in self._session.queue), *self._wiki.index.all_names()]
        prompt = "Give all of these to (Tab completes)" if rest else "Give this to (Tab completes)"
        self.ask(
            prompt, lambda name: self._decide(d.Reroute(name, rest)), "", [*dict.fromkeys(names)]
        )

    def _correct(self, card: Card) -> None:
        def fix(wrong: str, right: str) -> str:
            correction = NameFix(self._wiki, [wrong], right)
            label = f"Correct {wrong} to {right}"
            self._then(lambda: self._session.alongside(label, correction.remember))
            if affected := correction.affected():
                mend = partial(correction.mend_canon, affected=affected)
                self.choose(
                    "The canon has it too",
                    ["mend that as well"],
                    lambda _: self._then(
                        lambda: self._session.alongside(f"{label} in canon", mend)
                    ),
                )
            return f"Corrected {wrong} to {right}, here and in later sources"

        def ask_right(wrong: str) -> None:
            self.ask(
                f'"{wrong}" should be', partial(fix, wrong), wrong, self._wiki.index.all_names()
            )

        self.ask("The misheard name", ask_right, card.proposal.entity)

    def _category(self) -> None:
        self.choose(
            "Category", CATEGORIES, lambda c: self._decide(d.Recategorise(cast(Category, c)))
        )

    def _status(self) -> None:
        self.choose("Status", STATUSES, lambda s: self._decide(d.Amend(status=cast(Status, s))))

    def _section(self, card: Card) -> None:
        own = [fact.section for fact in card.entity.facts] if card.entity else []
        choices = [*dict.fromkeys([*own, *SECTIONS])]
        self.ask("Section", lambda name: self._decide(d.Amend(section=name.lower())), "", choices)

    def _alias(self, card: Card) -> str | None:
        def confirm(*names: str) -> str:
            return self._decide(d.ConfirmAlias(names))

        match card.suggested_aliases:
            case []:
                self.ask(f"Another name for {card.proposal.entity}", confirm)
            case [only]:
                return confirm(only)
            case several:
                every = "all of these"
                options = [every, *several]
                self.choose(
                    "Confirm", options, lambda n: confirm(*(several if n == every else [n]))
                )
        return None

    def _decide(self, decision: d.Decision) -> str:
        label = self._then(lambda: self._session.decide(decision))
        return re.sub(r"^\w+", lambda verb: _PAST.get(verb[0], verb[0]), label)

    def _then(self, act: Callable[[], str]) -> str:
        """Whatever comes of `act`, the pages and the card afterwards show how things stand."""
        try:
            label = act()
            self._work.refresh_pages(with_progress=False)
            return label
        finally:
            self.warnings += self._work.take_notices()
            self._card = self._session.card()
