"""Finds a passage of a source by keyboard: search, open a match, and choose the lines."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from auto_lorebook.cli.screens.page import Page, styled
from auto_lorebook.cli.screens.screen import Key, Screen
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import word_spans
from auto_lorebook.lore.source import person_behind
from auto_lorebook.lore.transcript import clock
from auto_lorebook.lore.wording import key_words
from auto_lorebook.wiki.passages import Passage, Passages

_PAGE = 10


class Finder:
    """Covers a screen, and shows either the matches of a search or the source itself."""

    def __init__(
        self,
        screen: Screen,
        passages: Passages,
        heading: str,
        here: range,
        then: Callable[[Passage], str | None],
    ) -> None:
        self._screen, self._passages, self._heading, self._then = screen, passages, heading, then
        self._here = self._chosen = here  # rows
        self._wanted: set[str] = set()
        self._matches: list[int] = []
        self._match = 0
        self._is_listing = False
        screen.cover = self

    def ask(self) -> None:
        self._screen.ask("Words to find, or a line number (nothing: stay here)", self.search)

    def search(self, query: str) -> None:
        query = query.strip()
        if query.isdecimal() and len(query) < 10:
            self._open(self._passages.row_at(int(query)))
        elif query:
            if not (matches := self._passages.search(query)):
                raise LoreError("Nothing in the source has those words. Press / to try others.")
            self._matches, self._match, self._wanted = matches, 0, key_words(query)
            self._is_listing = True

    def keys(self) -> Sequence[Key]:
        if self._is_listing:
            own = [Key("Enter", "open", "See this match where it stands.", self._open_match)]
        else:
            own = [
                Key("Enter", "quote this", "Take the marked lines as the quote.", self._take),
                Key("+", "more", "Mark the next line too.", partial(self._stretch, 1)),
                Key("-", "less", "Unmark the last line.", partial(self._stretch, -1)),
            ]
        steps = {"↑": -1, "↓": 1, "PgUp": -_PAGE, "PgDn": _PAGE}
        labels = {"↑": "up", "↓": "down"}
        return [
            *own,
            *(
                Key(key, labels.get(key, ""), "Move.", partial(self._move, step))
                for key, step in steps.items()
            ),
            Key("/", "search", "Search for words, or go to a line number.", self.ask),
            Key("h", "", "Go to where the proposal is quoted now.", self._go_home),
            Key("Esc", "back", "Go back, changing nothing.", self._back),
        ]

    def _open(self, row: int) -> None:
        self._chosen, self._is_listing = range(row, row + 1), False

    def _open_match(self) -> None:
        self._open(self._matches[self._match])

    def _go_home(self) -> None:
        self._chosen, self._is_listing = self._here, False

    def _move(self, step: int) -> None:
        if self._is_listing:
            self._match = min(max(self._match + step, 0), len(self._matches) - 1)
        else:
            size = len(self._chosen)
            first = min(max(self._chosen.start + step, 0), len(self._passages.rows) - size)
            self._chosen = range(first, first + size)

    def _stretch(self, step: int) -> None:
        first = self._chosen.start
        stop = min(max(self._chosen.stop + step, first + 1), len(self._passages.rows))
        if step > 0:
            self._passages.of_rows(range(first, stop))  # refuses one that is too long
        self._chosen = range(first, stop)

    def _back(self) -> None:
        if self._matches and not self._is_listing:
            self._is_listing = True
        else:
            self._screen.cover = None

    def _take(self) -> str | None:
        return self._then(self._passages.of_rows(self._chosen))

    def draw(self, page: Page, height: int) -> None:
        if self._is_listing:
            rows, marked = self._matches, range(self._match, self._match + 1)
            place = f"match {self._match + 1} of {len(rows)}"
        else:
            rows, marked = [*range(len(self._passages.rows))], self._chosen
            place = self._passages.info.title
        page.add_title(styled((self._heading, "bold cyan")), place)
        page.add()
        room = max(height - len(page.lines), 1)

        def lines(places: range) -> list[Text]:
            part = Page(page.width)
            for at in places:
                self._draw_row(part, rows[at], at in marked)
            return part.lines

        middle = lines(marked)[-room:]
        before = lines(range(max(marked.start - room, 0), marked.start))
        after = lines(range(marked.stop, min(marked.stop + room, len(rows))))
        spare = room - len(middle)
        above = min(len(before), max(spare // 2, spare - len(after)))
        page.lines += [*before[len(before) - above :], *middle, *after[: spare - above]]

    def _draw_row(self, page: Page, number: int, is_marked: bool) -> None:
        passages = self._passages
        row = passages.rows[number]
        turn, text = passages.turns[row.turn], styled(passages.text(row))
        text.stylize("bold yellow" if is_marked else "")
        for start, end in word_spans(text.plain):
            if key_words(text.plain[start:end]) & self._wanted:
                text.stylize("underline", start, end)
        place = f"{turn.line:>5} " + ("" if turn.start is None else f"{clock(turn.start)} ")
        who = person_behind(turn.speaker, passages.speakers)
        if row.start and not self._is_listing:
            place, who = " " * len(place), None
        page.add(
            ("(secret) " if turn.secret else "", "magenta"),
            (f"{who}: " if who else "", "cyan"),
            text,
            indent=styled(("▶" if is_marked else " ", "bold yellow"), (place, "dim")),
        )
