"""The keys of review that go to the source: to add a missed fact, move a quote or hear one."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import cast

from auto_lorebook.app import citing, playing
from auto_lorebook.cli.screens.finder import Finder
from auto_lorebook.cli.screens.screen import Key, Screen
from auto_lorebook.lore.entity import CATEGORIES, Category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import NameFinder, name_key
from auto_lorebook.lore.proposal import STORY, Proposal
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import is_common
from auto_lorebook.review.session import Session
from auto_lorebook.wiki.passages import Passage, Passages
from auto_lorebook.wiki.wiki import Wiki


class Citer:
    def __init__(
        self,
        screen: Screen,
        wiki: Wiki,
        session: Session,
        then: Callable[[Callable[[], str]], str],
    ) -> None:
        """`then` runs a change, and brings the screen up to date with it."""
        self._screen, self._wiki, self._session, self._then = screen, wiki, session, then
        self._source_id: str | None = None  # the last one reviewed, for when no proposal is left
        self.player = playing.Player()
        self._unsaved = ""  # a fact that was typed and refused

    def keys(self, proposal: Proposal | None) -> list[Key]:
        if proposal and proposal.source_id != STORY:
            self._source_id = proposal.source_id
        keys = []
        if proposal and proposal.kind == "fact":
            help = "Move its quote to another passage."
            keys.append(Key("Q", "quote", help, partial(self._move_quote, proposal)))
        if proposal and playing.can_play(self._wiki, proposal.citation):
            hear = partial(playing.play, self._wiki, proposal.citation, self.player)
            keys.append(Key("p", "play", "Play the moment that it quotes.", hear))
        if self._source_id:
            help = "Add a fact that was missed, with a passage to cite."
            keys.append(Key("+", "add fact", help, partial(self._add, self._source_id, proposal)))
        return keys

    def check_rewording(self, old: Proposal, text: str) -> None:
        """Offers to move the quote, without asking: most edits need nothing more."""
        if citing.outgrows_quote(self._wiki, old.citation, old.text, text):
            self._screen.warnings.append("The quote does not seem to say this. Q moves it.")

    def _find(
        self,
        source_id: str,
        proposal: Proposal | None,
        heading: str,
        then: Callable[[Passage], str | None],
    ) -> Finder:
        passages = Passages(self._wiki, self._wiki.sources.info(source_id))
        quote = proposal and passages.quote_of(proposal.citation)
        here = passages.rows_of(quote) if quote else range(1)
        return Finder(self._screen, passages, heading, here, then)

    def _move_quote(self, proposal: Proposal) -> None:
        def move(passage: Passage) -> str:
            self._screen.cover = None
            edit = partial(citing.move_quote, self._wiki, proposal=proposal, passage=passage)
            label = f"Move the quote of a proposal about {proposal.entity}"
            self._then(lambda: self._session.alongside(label, edit))
            return f"Moved the quote to {passage.citation.locator}{_secrecy(passage)}"

        heading = f"A quote for: {proposal.text}"
        self._find(proposal.source_id, proposal, heading, move).search(proposal.text)

    def _add(self, source_id: str, proposal: Proposal | None) -> None:
        def ask_text(passage: Passage) -> None:
            self._screen.ask(
                "The fact (Tab completes a name)",
                partial(self._ask_whose, passage, proposal.entity if proposal else ""),
                self._unsaved,
                self._names(),
                within=True,
            )

        self._find(source_id, proposal, "Add a fact: where is it said?", ask_text).ask()

    def _new_names(self) -> dict[str, Category | None]:
        """Those that are not in the wiki yet, each with the category that was suggested for it."""
        waiting = (*self._session.queue, *self._session.put_off)
        proposed = {p.entity: p.category for p in waiting if not p.stage}
        return {**citing.names_read(self._wiki, self._source_id or ""), **proposed}

    def _names(self) -> list[str]:
        return list(dict.fromkeys([*self._wiki.index.all_names(), *self._new_names()]))

    def _ask_whose(self, passage: Passage, fallback: str, typed: str) -> None:
        text = self._unsaved = one_line(typed)
        if not text:
            raise LoreError("The fact cannot be empty.")
        names, finder = self._names(), NameFinder()
        for name in names:
            finder.add(name, name)
        parts = Counter(part for name in names for part in name.split())
        owners = {part: name for name in names for part in name.split()}
        for part, name in owners.items():
            if parts[part] == 1 and part != name and part.istitle() and not is_common(part.lower()):
                finder.add(part, name)
        first = next((mention.target for mention in finder.find(text)), fallback)
        self._screen.ask("Whose fact is it?", partial(self._file, passage, text), first, names)

    def _file(self, passage: Passage, text: str, typed: str) -> str | None:
        def save(category: str | None) -> str:
            edit = partial(
                citing.add_missed,
                self._wiki,
                name=name,
                category=cast(Category | None, category),
                text=text,
                passage=passage,
            )
            self._then(lambda: self._session.alongside(f"Add a fact about {name}", edit))
            self._screen.cover, self._unsaved = None, ""
            whose = f"{name}, new among the {category}" if category else name
            where = passage.citation.locator
            return f"Added a fact about {whose}, citing {where}{_secrecy(passage)}"

        if not (name := one_line(typed)):
            raise LoreError("The name cannot be empty.")
        if self._wiki.candidates(name):
            return save(None)
        for suggested, category in self._new_names().items():
            if category and name_key(suggested) == name_key(name):
                name = suggested
                return save(category)
        self._screen.choose(f"{name} is new. Its category", CATEGORIES, save)
        return None


def _secrecy(passage: Passage) -> str:
    return ". That passage is secret, so the fact is too." if passage.secret else ""
