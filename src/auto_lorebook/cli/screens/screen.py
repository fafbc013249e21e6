"""A full screen that answers single keys, with one line at the bottom for typed answers.

Ctrl-C, Ctrl-D and a closed terminal all leave at once, and never count as an answer.
"""

import io
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from prompt_toolkit import ANSI, Application
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    ConditionalContainer,
    Float,
    FloatContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.output import create_output
from rich.console import Console
from rich.text import Text

from auto_lorebook.cli.screens.completer import NameCompleter
from auto_lorebook.cli.screens.page import Page, Piece, styled
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.wording import shortened

_MARGIN = " "
_WIDEST = 110
_WARNING_LINES = 6
# What a `Key` calls those that type no character.
_NAMED = {"up": "↑", "down": "↓", "pageup": "PgUp", "pagedown": "PgDn", "c-m": "Enter"}
_ROOMY = 14  # rows; with fewer, the list of keys gives way to the page


@dataclass(frozen=True)
class Key:
    key: str
    label: str  # for the bar at the bottom; a key with none is only in the help
    help: str
    act: Callable[[], str | None]  # may return a message to show


@dataclass(frozen=True)
class _Question:
    prompt: str
    then: Callable[[str], str | None]
    menu: dict[str, str] | None = None  # by key; without one, the answer is typed


class Cover(Protocol):
    """Stands in front of a screen for a while, with a page and keys of its own."""

    def draw(self, page: Page, height: int) -> None: ...

    def keys(self) -> Sequence[Key]: ...


class Screen:
    """A subclass draws the page, and says what the keys do."""

    def draw(self, page: Page, height: int) -> None:
        raise NotImplementedError

    def keys(self) -> Sequence[Key]:
        raise NotImplementedError

    def __init__(self) -> None:
        self.message: Piece = ""
        self.warnings: list[str] = []  # shown with the message, until the next decision
        self.scroll = 0
        self.cover: Cover | None = None
        self._question: _Question | None = None
        self._helping = False
        self._closed = False
        self._buffer = Buffer(multiline=False, complete_while_typing=True)
        self._typing = Condition(lambda: bool(self._question and not self._question.menu))
        self._body = Window(FormattedTextControl(self._text, focusable=True, show_cursor=False))
        self._entry = Window(
            BufferControl(self._buffer),
            wrap_lines=True,
            dont_extend_height=True,
            get_line_prefix=lambda _, wrapped: "   " if wrapped else " > ",
        )
        foot = Window(FormattedTextControl(self._foot), dont_extend_height=True)
        rows = HSplit([self._body, foot, ConditionalContainer(self._entry, self._typing)])
        menu = Float(CompletionsMenu(max_height=8), left=2, bottom=2)
        self.app: Application[None] = Application(
            Layout(FloatContainer(rows, [menu]), focused_element=self._body),
            key_bindings=self._bindings(),
            full_screen=True,
            output=create_output(sys.stderr),
        )
        self.app.ttimeoutlen = self.app.timeoutlen = 0.05

    def run(self) -> None:
        with suppress(EOFError, KeyboardInterrupt):
            self.app.run()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.app.exit()

    def ask(
        self,
        prompt: str,
        then: Callable[[str], str | None],
        default: str = "",
        choices: Sequence[str] = (),
        *,
        within: bool = False,
    ) -> None:
        """`choices` complete the whole answer, or else names `within` it."""
        self._question = _Question(prompt, then)
        words = [printable(choice) for choice in choices]
        whole = WordCompleter(words, True, sentence=True, match_middle=True)
        self._buffer.completer = NameCompleter(words) if within else whole
        self._buffer.reset(Document(printable(one_line(default))))
        self.app.layout.focus(self._entry)

    def choose(
        self, prompt: str, options: Sequence[str], then: Callable[[str], str | None]
    ) -> None:
        menu = {str(number): option for number, option in enumerate(options[:9], 1)}
        self._question = _Question(prompt, lambda key: then(menu[key]), menu)

    def pick(
        self, prompt: str, options: Sequence[str], then: Callable[[int], str | None]
    ) -> str | None:
        """Gives `then` a position. One option is taken unasked, and past nine it is typed."""
        if len(options) == 1:
            return then(0)
        menu = {str(n): shortened(option, 30) for n, option in enumerate(options, 1)}

        def typed(answer: str) -> str | None:
            if answer.strip() not in menu:
                raise LoreError(f"Give a number from 1 to {len(options)}.")
            return then(int(answer) - 1)

        if len(options) > 9:
            self.ask(f"{prompt} (1 to {len(options)})", typed)
        else:
            self._question = _Question(prompt, typed, menu)
        return None

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        for key in ("c-c", "c-d", Keys.SIGINT):
            bindings.add(key, eager=True)(lambda _: self.close())
        bindings.add("escape")(lambda _: self._escape())
        bindings.add("enter", filter=self._typing)(lambda _: self._answer(self._buffer.text))
        bindings.add(Keys.Any, filter=~self._typing)(self._press)
        # Whatever is pasted by accident must not be taken for a row of decisions.
        bindings.add(Keys.BracketedPaste, filter=~self._typing)(lambda _: None)
        for key, lines in {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}.items():
            bindings.add(key, filter=~self._typing)(self._scroller(lines))
        bindings.add("enter", filter=~self._typing)(self._scroller(0))
        return bindings

    def _keys(self) -> Sequence[Key]:
        return (self.cover or self).keys()

    def _press_named(self, name: str) -> bool:
        """Returns whether the screen has a use for that key just now."""
        keys = () if self._question or self._helping else self._keys()
        if key := next((key for key in keys if key.key == name), None):
            self.attempt(key.act)
        return key is not None

    def _scroller(self, lines: int) -> Callable[[KeyPressEvent], None]:
        def scroll(event: KeyPressEvent) -> None:
            if self._helping and not lines:
                self._helping = False
            elif not self._press_named(_NAMED[event.key_sequence[0].key]):
                self.scroll = max(self.scroll + lines, 0)
                if not lines:
                    self._say_unused("Enter")

        return scroll

    def _escape(self) -> None:
        if not self._press_named("Esc"):
            self._dismiss()

    def _dismiss(self) -> None:
        self._question, self._helping = None, False
        self.app.layout.focus(self._body)

    def _press(self, event: KeyPressEvent) -> None:
        if self._question and self._question.menu:
            if event.data in self._question.menu:
                self._answer(event.data)
        elif self._helping or event.data == "?":
            self._helping, self.scroll = not self._helping, 0
        elif key := next((key for key in self._keys() if key.key == event.data), None):
            self.attempt(key.act)
        elif event.data.isprintable():
            self._say_unused(event.data)

    def _say_unused(self, key: str) -> None:
        self.message = (f"{key} does nothing here. Press ? for the keys.", "dim")

    def _answer(self, text: str) -> None:
        question = self._question
        self._dismiss()
        if question:
            self.attempt(lambda: question.then(text))

    def attempt(self, act: Callable[[], str | None]) -> None:
        if self._closed:
            return
        self.message, self.warnings, self.scroll = "", [], 0
        try:
            self.message = (act() or "", "green")
        except LoreError as error:
            self.message = (str(error), "bold red")

    def step_aside(self, act: Callable[[], str | None]) -> None:
        """Gives `act` the plain terminal, for an editor, a progress bar or a question."""
        run_in_terminal(lambda: self.attempt(act))

    def _page(self) -> Page:
        return Page(min(self.app.output.get_size().columns - 2 * len(_MARGIN), _WIDEST))

    def _foot_page(self) -> Page:
        page = self._page()
        page.add_rule()
        if (question := self._question) and question.menu:
            page.add((question.prompt, "bold"), ("  Esc cancels", "dim"))
            page.add_keys(question.menu)
        elif question:
            page.add((question.prompt, "bold"), ("  Enter saves, Esc cancels", "dim"))
        else:
            page.add("Any key goes back." if self._helping else self.message)
            labels = {key.key: key.label for key in self._keys() if key.label}
            if self.app.output.get_size().rows < _ROOMY:
                page.lines, labels = page.lines[1:2] if self.message else [], {}
            page.add_keys(labels | {"?": "help"})
        warned = self._page()
        for warning in self.warnings:
            warned.add((warning, "yellow"), indent=("! ", "bold yellow"))
        page.lines[1:1] = warned.lines[:_WARNING_LINES]
        return page

    def _foot(self) -> ANSI:
        return _ansi(self._foot_page().lines)

    def _text(self) -> ANSI:
        page = self._page()
        size = self.app.output.get_size()
        typed = len(self._buffer.text) // max(size.columns - 3, 1) + 1 if self._typing() else 0
        height = max(size.rows - len(self._foot_page().lines) - typed, 2)
        if self._helping:
            for key in (key for key in self._keys() if key.help):
                page.add(key.help, indent=(f"{key.key}  ", "bold cyan"))
            page.add("Move. Ctrl-C leaves; what you have decided is saved.", indent="↑↓ ")
        elif not self._closed:
            (self.cover or self).draw(page, height)
        self.scroll = min(self.scroll, max(len(page.lines) - height, 0))
        lines = page.lines[self.scroll :]
        if len(lines) > height:
            lines[height - 1 :] = [styled(("↓ more", "dim"))]
        return _ansi(lines)


def _ansi(lines: Sequence[Text]) -> ANSI:
    out = io.StringIO()
    console = Console(file=out, force_terminal=True, color_system="standard", legacy_windows=False)
    console.print(Text("\n").join(styled(_MARGIN, line) for line in lines), end="", soft_wrap=True)
    return ANSI(out.getvalue())
