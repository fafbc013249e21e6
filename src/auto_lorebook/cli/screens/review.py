"""One proposal's card by keyboard: turns each key into a decision for the session."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from auto_lorebook.app.workspace import Workspace
from auto_lorebook.cli.screens.card import draw_card
from auto_lorebook.cli.screens.citer import Citer
from auto_lorebook.cli.screens.page import Page
from auto_lorebook.cli.screens.reviser import Reviser
from auto_lorebook.cli.screens.screen import Key, Screen
from auto_lorebook.curation.correct import NameFix
from auto_lorebook.lore.entity import CATEGORIES, SECTIONS, STATUSES, Category, Status
from auto_lorebook.lore.proposal import STORY
from auto_lorebook.review import decisions as d
from auto_lorebook.review.card import Card
from auto_lorebook.review.links import linked_names
from auto_lorebook.review.session import Session

_PAST = {
    "Approve": "Approved",
    "Reject": "Rejected",
    "Move": "Moved",
    "Set": "Changed",
    "Edit": "Edited",
    "Swap": "Swapped",
    "Decline": "Declined",
    "reject": "rejected",
    "drop": "dropped",
    "Keep": "Kept",
    "Unlink": "Unlinked",
}


def in_the_past(label: str) -> str:
    label = re.sub(r", and (reject|drop) (\d+)$", lambda m: f", and {_PAST[m[1]]} {m[2]}", label)
    return re.sub(r"^\w+", lambda verb: _PAST.get(verb[0], verb[0]), label)


class ReviewScreen(Screen):
    def __init__(self, work: Workspace, session: Session) -> None:
        super().__init__()
        self._work, self._wiki, self._session = work, work.wiki, session
        self._card = session.card()
        self._citer = Citer(self, work.wiki, session, self._then)

    def run(self) -> None:
        try:
            super().run()
        finally:
            self._citer.player.stop()

    def _progress(self, shown: int = 1) -> str:
        session = self._session
        approved, rejected = session.tally["approved"], session.tally["rejected"]
        done = approved + rejected + len(session.put_off)
        here = f"{done + 1}-{done + shown}" if shown > 1 else done + 1
        return f"{here} of {done + len(session.queue)}   ✓ {approved}  ✗ {rejected}"

    def draw(self, page: Page, height: int) -> None:
        if self._card:
            draw_card(page, self._card, self._progress(), height)
            return
        session = self._session
        approved, rejected = session.tally["approved"], session.tally["rejected"]
        page.add(("That was the last one.", "bold"))
        page.add()
        page.add(
            f"{approved} approved, {rejected} rejected, {len(session.put_off)} left for later."
        )

    def keys(self) -> Sequence[Key]:
        last = [
            *self._citer.keys(self._card.proposal if self._card else None),
            Key("u", "undo", "Undo the last thing you did.", self._undo),
            Key("q", "quit", "Quit. What is undecided waits for next time.", self.close),
        ]
        if not self._card:
            return [Key("Enter", "finish", "Leave the review.", self.close), *last]
        return [*self._deciding(self._card), *self._adjusting(self._card), *last]

    def attempt(self, act: Callable[[], str | None]) -> None:
        """A long card stays where it was scrolled to while it is edited."""
        before, scroll = self._card, self.scroll
        super().attempt(act)
        if before and self._card and before.proposal.id == self._card.proposal.id:
            self.scroll = self.scroll or scroll

    def _undo(self) -> str:
        return self._then(self._session.undo)

    def _key(self, key: str, label: str, help: str, decision: d.Decision) -> Key:
        return Key(key, label, help, lambda: self._decide(decision))

    def _deciding(self, card: Card) -> list[Key]:
        key, name = self._key, card.proposal.entity
        keys = [
            *self._approving(card),
            key("r", "reject", "Reject it.", d.Reject()),
            key("l", "later", "Leave it for another time.", d.Later()),
        ]
        if card.proposal.stage:
            name = "this kind of draft"
        rest = len(card.upcoming) + 1
        if card.upcoming or not card.proposal.stage:
            keys += [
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
            ]
        if card.proposal.kind in ("fact", "name"):
            help = f"Reject them, and never propose the name {name} again."
            keys.append(key("I", "", help, d.IgnoreName()))
        return keys

    def _approving(self, card: Card) -> list[Key]:
        key = self._key
        never = key(
            "1",
            "old never was true",
            "Approve; the old fact is disproven.",
            d.Approve("supersedes"),
        )
        both = key("3", "both hold", "Approve; the old fact stands too.", d.Approve("separate"))
        if card.is_disputed:
            return [
                never,
                key("2", "new is hearsay", "Approve, as hearsay.", d.Approve("hearsay")),
                both,
                key("4", "old is no longer true", "Approve; the old is past.", d.Approve("ends")),
                key("a", "", "Approve, once you have chosen 1, 2, 3 or 4.", d.Approve()),
            ]
        keys = [key("a", "approve", "Approve.", d.Approve())]
        if card.counterpart and not card.proposal.contradicts:
            keys.append(
                key("3", "it is new", "Approve as a fact of its own.", d.Approve("separate"))
            )
        elif card.ended_facts:
            keys += [never, both]
        elif card.ended_proposals:
            keys.append(both)
        return keys

    def _adjusting(self, card: Card) -> list[Key]:
        proposal, kind = card.proposal, card.proposal.kind
        keys = Reviser(self, card, self._wiki.index.all_names, self._decide, self._citer).keys()
        if kind in ("fact", "name"):
            keys += [
                Key("n", "entity", "Give it to another entity, old or new.", self._reroute),
                Key(
                    "c",
                    "" if card.entity else "category",
                    "Change a new entity's category.",
                    self._category,
                ),
            ]
        if kind == "fact":
            keys += [
                Key("s", "section", "Change its section on the page.", lambda: self._section(card)),
                Key(
                    "t",
                    "status",
                    "Change its status: hearsay, speculation and so on.",
                    self._status,
                ),
            ]
        if not proposal.stage:
            keys += [
                Key(
                    "N",
                    "",
                    "Give all of the entity's to another: mends a name, or joins two.",
                    lambda: self._reroute(rest=True),
                ),
                Key("y", "alias", "Give it another name.", lambda: self._alias(card)),
            ]
        if kind == "fact" and linked_names(proposal):
            keys.append(Key("-", "unlink", "Remove a link.", lambda: self._unlink(card)))
        if card.suggested_aliases:
            keys.append(
                Key("d", "decline alias", "Decline suggested aliases.", lambda: self._decline(card))
            )
        if kind in ("scene", "account") and self._session.redrafter:
            keys.append(
                Key("w", "rewrite", "Have the engine draft it again.", lambda: self._redo(card))
            )
        keys.append(
            Key("f", "fix name", "Fix a misheard name, everywhere.", lambda: self._correct(card))
        )
        if proposal.source_id != STORY:
            secrecy = d.Amend(secret=not proposal.secret)
            keys.append(self._key("x", "secret", "Mark it secret, or not.", secrecy))
        return keys

    def _redo(self, card: Card) -> None:
        def redo(hint: str) -> str:
            self._then(lambda: self._session.redo(hint.strip() or None))
            return "Drafted again."

        redrafter = self._session.redrafter
        if card.proposal.kind == "scene" and redrafter and redrafter.takes_hints:
            self.ask("A hint (optional)", lambda hint: self.step_aside(lambda: redo(hint)))
        else:
            self.step_aside(lambda: redo(""))

    def _reroute(self, rest: bool = False) -> None:
        names = [
            *(p.entity for p in self._session.queue if not p.stage),
            *self._wiki.index.all_names(),
        ]
        prompt = "Give all of these to (Tab completes)" if rest else "Give this to (Tab completes)"
        self.ask(
            prompt, lambda name: self._decide(d.Reroute(name, rest)), "", [*dict.fromkeys(names)]
        )

    def _unlink(self, card: Card) -> str | None:
        names = linked_names(card.proposal)
        return self.pick("Unlink", names, lambda at: self._decide(d.Unlink(at)))

    def _correct(self, card: Card) -> None:
        name = "" if card.proposal.stage else card.proposal.entity
        self.ask("The misheard name", self._ask_spelling, name)

    def _ask_spelling(self, wrong: str) -> None:
        def fix(right: str) -> str:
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

        self.ask(f'"{wrong}" should be', fix, wrong, self._wiki.index.all_names())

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

    def _alias(self, card: Card) -> None:
        self.ask(
            f"Another name for {card.proposal.entity}",
            lambda name: self._decide(d.ConfirmAlias((name,))),
        )

    def _decline(self, card: Card) -> str | None:
        names = tuple(card.suggested_aliases)
        choices = [names, *((name,) for name in names)] if len(names) > 1 else [names]
        return self.pick(
            "Decline",
            ["all of these" if len(choice) > 1 else choice[0] for choice in choices],
            lambda at: self._decide(d.DeclineAliases(choices[at])),
        )

    def _decide(self, decision: d.Decision) -> str:
        return in_the_past(self._then(lambda: self._session.decide(decision)))

    def _then(self, act: Callable[[], str]) -> str:
        """Whatever comes of `act`, the pages and the card afterwards show how things stand."""
        try:
            label = act()
            self._work.refresh_pages(with_progress=False)
            return label
        finally:
            self.warnings += self._work.take_notices()
            self._card = self._session.card()
