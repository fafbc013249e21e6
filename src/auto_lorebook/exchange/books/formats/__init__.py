"""One module for each program's lorebook."""

from auto_lorebook.exchange.books.format import Format
from auto_lorebook.exchange.books.formats.agnai import Agnai
from auto_lorebook.exchange.books.formats.card import CardBook
from auto_lorebook.exchange.books.formats.novelai import NovelAI
from auto_lorebook.exchange.books.formats.risu import Risu
from auto_lorebook.exchange.books.formats.serene import SerenePub
from auto_lorebook.exchange.books.formats.sillytavern import SillyTavern

FORMATS: dict[str, type[Format]] = {
    kind.name: kind for kind in (SillyTavern, CardBook, NovelAI, Agnai, Risu, SerenePub)
}
