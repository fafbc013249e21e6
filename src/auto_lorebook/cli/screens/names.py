"""The checklist of a source's new names, which comes before its facts."""

from collections.abc import Callable, Sequence
from typing import cast

from auto_lorebook.cli.screens.checklist import GUTTER, LABELS, Checklist, Row
from auto_lorebook.cli.screens.page import Page, Piece, styled
from auto_lorebook.cli.screens.screen import Key, Screen
from auto_lorebook.cli.screens.sheet_row import heart_of
from auto_lorebook.lore.entity import CATEGORIES, Category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import counted
from auto_lorebook.review import decisions as d
from auto_lorebook.review.names import NewName

_NAME_COLUMN = 22


class NameList(Checklist[NewName]):
    def __init__(
        self,
        screen: Screen,
        decide: Callable[[d.Together], str],
        known: Callable[[], Sequence[str]],
    ) -> None:
        super().__init__()
        self._screen, self._decide, self._known = screen, decide, known

    def draw(self, page: Page, height: int, names: Sequence[NewName], source: str) -> None:
        rows: list[Row[NewName]] = []
        room = height - 1
        for new in names[: len(LABELS)]:
            body = _body(new, page.width - GUTTER)
            if not rows:
                del body.lines[room:]
            if (room := room - len(body.lines)) < 0:
                break
            key = (new.proposals[0].source_id, new.key)
            rows.append(Row(key, new, body, "no" if new.is_doubtful else "yes"))
        self.start_page(rows)
        title = styled(("New names", "bold cyan"), (f"  {source}", "dim"))
        more = len(names) - len(rows)
        page.add_title(
            title, f"{len(rows)} here, {more} to come" if more else counted(len(rows), "name")
        )
        for position in range(len(rows)):
            self.draw_row(page, position)

    def own_keys(self) -> list[Key]:
        help = "Keep each ✓ on this page. Drop each ✗, with its facts and the links to it."
        same = "It is an entity or another new name, or has a better name. This becomes an alias."
        return [
            *self.keys("keep", "drop", help, self._carry_out),
            Key("I", "", "Mark it ⊘, to drop it and never propose it again.", self.marker("never")),
            Key("c", "category", "Change its category.", self.on_pointed(self._category)),
            Key("n", "same as", same, self.on_pointed(self._same_as)),
            Key("d", "", "Decline one of its aliases.", self.on_pointed(self._decline)),
        ]

    def _carry_out(self) -> str:
        marked = self.marked
        page = d.DecideNames(marked("yes"), marked("no"), marked("never"), marked("later"))
        self.to_top()
        return self._decide(page)

    def _category(self, new: NewName) -> None:
        self._screen.choose(
            f"The category of {new.name}",
            CATEGORIES,
            lambda category: self._decide(d.ChangeName(new, category=cast(Category, category))),
        )

    def _same_as(self, new: NewName) -> None:
        self._screen.ask(
            f"{new.name} is the same as (Tab completes)",
            lambda name: self._decide(d.ChangeName(new, same_as=name)),
            choices=[name for name in self._known() if name != new.name],
        )

    def _decline(self, new: NewName) -> str | None:
        if not new.aliases:
            raise LoreError(f"{new.name} has no alias to decline.")
        return self._screen.pick(
            "Decline",
            new.aliases,
            lambda at: self._decide(d.ChangeName(new, declined=[new.aliases[at]])),
        )


def _body(new: NewName, width: int) -> Page:
    body, first = Page(width), new.proposals[0]
    about = [new.category[:-1]]
    if facts := sum(proposal.kind == "fact" for proposal in new.own):
        about.append(counted(facts, "fact"))
    if new.aliases:
        about.append(f"also {', '.join(new.aliases)}")
    column = min(_NAME_COLUMN, width // 3)
    name = styled((new.name, "bold"))
    if name.cell_len + 2 > column:
        body.add(name)
        name = styled()
    name.truncate(column, pad=True)
    head: list[Piece] = [(f"{', '.join(about)}. ", "green")]
    if all(proposal.secret for proposal in new.proposals):
        head.insert(0, ("SECRET ", "bold red"))
    if new.summary:
        body.add(*head, new.summary, indent=name)
    else:
        quote = first.raw_transcript_span if first.kind == "name" else None
        room = 2 * (width - column) - 24
        said = f"“{heart_of(one_line(quote), new.name, room)}”" if quote else first.text
        body.add_at_most(1 if first.category == "threads" else 2, *head, (said, "dim"), indent=name)
    for doubt in new.doubts:
        body.add((doubt, "yellow"), indent=("! ".rjust(column), "bold yellow"))
    return body
