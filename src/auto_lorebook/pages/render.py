"""Keeps the pages in step with the canon."""

from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from zlib import crc32

from auto_lorebook.index.scan import Progress
from auto_lorebook.index.staleness import CONTENTS, GAME_ROWS, PAGES_COMPARED, ROW
from auto_lorebook.lore.entity import CATEGORIES, entity_path
from auto_lorebook.lore.errors import ConflictError, FileError
from auto_lorebook.pages.contents import contents_page, with_new_games, with_new_row
from auto_lorebook.pages.page_files import PageFiles, is_ours
from auto_lorebook.pages.written import WrittenLines
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import ASIDE, GAMES, INDEX_PAGE, game_page, notes_owner
from auto_lorebook.wiki.wiki import Wiki

_WORTH_LOOKING_AT = 200
_SAMPLE = 10
_TRIES = 3


@dataclass
class Rendered:
    changed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def render_stale(wiki: Wiki, progress: Progress | None = None) -> Rendered:
    """Renders only the pages that changes to the canon have touched."""
    if not wiki.index.stale_pages():
        return Rendered()
    with wiki.journal.locked():
        return _render(wiki, wiki.index.stale_pages(), progress)


def render_all(wiki: Wiki, progress: Progress | None = None) -> Rendered:
    with wiki.journal.locked():
        return _render(wiki, [*all_pages(wiki), *wiki.index.stale_pages()], progress)


def render_touched(wiki: Wiki, touched: list[str], progress: Progress | None = None) -> Rendered:
    """Renders those of these pages that were typed into, and the stale pages that show notes."""
    from auto_lorebook.pages.own_text import typed_text

    due, renderer = wiki.index.stale_with_notes(), PageFiles(wiki)
    due += [game_page(e.recap_of) for e in map(wiki.index.outline, due) if e and e.recap_of]
    with closing(WrittenLines(wiki.folder)) as written:
        for page in touched:
            with suppress(FileError):
                old = wiki.folder.read(f"{page}.md") or b""
                text = _page_text(wiki, renderer, page) if is_ours(old) else None
                if text and typed_text(wiki, page, old, text, written):
                    due.append(page)
    if not due:
        return Rendered()
    with wiki.journal.locked():
        return _render(wiki, due, progress)


def outdated_pages(wiki: Wiki, progress: Progress | None = None) -> list[FileError]:
    """The pages that `render` would change. It writes nothing."""
    pages, faults = all_pages(wiki), []
    renderer = PageFiles(wiki)
    for page in progress(pages, "Checking pages") if progress else pages:
        if line := _first_stale_line(wiki, renderer, page):
            problem = "this page is behind the YAML. Run `auto-lorebook render`."
            faults.append(FileError(f"{page}.md", problem, line))
    return faults


def count_stale(wiki: Wiki, progress: Progress | None = None) -> int:
    """Git brings pages along with the YAML, so a few marked ones are looked at to be sure."""
    if not wiki.index.note(PAGES_COMPARED):
        _mark_old_layout(wiki, progress)
    marks = wiki.index.stale_pages()
    pages = {_page_of(mark) for mark in marks}
    if len(pages) > _WORTH_LOOKING_AT:
        return len(pages)
    renderer = PageFiles(wiki)
    fresh = {page for page in pages if not _first_stale_line(wiki, renderer, page)}
    if fresh:
        wiki.index.mark_fresh([mark for mark in marks if _page_of(mark) in fresh])
    return len(pages) - len(fresh)


def _mark_old_layout(wiki: Wiki, progress: Progress | None) -> None:
    """A new index trusts the pages that it finds, but an earlier version may have written them."""
    pages, renderer = sorted({*all_pages(wiki)} - {*wiki.index.stale_pages()}), PageFiles(wiki)
    sample = pages[:: len(pages) // _SAMPLE + 1]
    if any(_first_stale_line(wiki, renderer, page) for page in sample):
        outdated = outdated_pages(wiki, progress)
        wiki.index.mark_stale([fault.path.removesuffix(".md") for fault in outdated])
    wiki.index.set_note(PAGES_COMPARED, "yes")


def _page_of(mark: str) -> str:
    return CONTENTS if mark.startswith(ROW) else mark


def _first_stale_line(wiki: Wiki, renderer: PageFiles, page: str) -> int | None:
    old, text = wiki.folder.read(f"{page}.md"), _page_text(wiki, renderer, page)
    if text is None:
        return 1 if _is_orphan(wiki, page, old) else None
    if old is None:
        return None if page == CONTENTS and not wiki.index.counts()[0] else 1
    pairs = zip_longest(old.splitlines(), text.encode().splitlines())
    return next((number for number, (was, now) in enumerate(pairs, 1) if was != now), None)


def _page_text(wiki: Wiki, renderer: PageFiles, page: str) -> str | None:
    if page == CONTENTS:
        return contents_page(wiki)
    return renderer.page(page)


def _is_orphan(wiki: Wiki, page: str, old: bytes | None) -> bool:
    """A page stays while its entity's file is only broken."""
    is_aside = f"{page}.md".endswith(ASIDE)
    is_gone = _is_game(page) or not wiki.folder.exists(entity_path(page))
    return is_ours(old) and not is_aside and is_gone


def _is_game(page: str) -> bool:
    return page.startswith(f"{GAMES}/")


def all_pages(wiki: Wiki) -> list[str]:
    """Every page that should exist, and every one that does."""
    folders = (*CATEGORIES, GAMES)
    files = (f"{folder}/{name}" for folder in folders for name in wiki.folder.names(folder))
    pages = {path.rpartition(".")[0] for path in files if path.endswith((".md", ".yaml"))}
    pages = {page for page in pages if not notes_owner(f"{page}.md")}
    pages.update(map(game_page, wiki.sources.ids()))
    return sorted({CONTENTS, *pages, *map(_page_of, wiki.index.stale_pages())})


def _render(wiki: Wiki, marks: list[str], progress: Progress | None) -> Rendered:
    with closing(WrittenLines(wiki.folder)) as written:
        for _ in range(_TRIES):
            try:
                return _try_render(wiki, marks, written, progress)
            except ConflictError:
                continue  # an editor saved a page just then, and what it saved must be looked at
    return Rendered(
        notes=["A page keeps changing. Run `auto-lorebook render` when it has stopped."]
    )


def _try_render(
    wiki: Wiki, marks: list[str], written: WrittenLines, progress: Progress | None
) -> Rendered:
    from auto_lorebook.pages.own_text import keep_own_text

    draft, renderer, result = wiki.draft("Render pages"), PageFiles(wiki), Rendered()
    pages, texts = sorted({_page_of(mark) for mark in marks} - {CONTENTS}), {}
    rows = {mark for mark in marks if _page_of(mark) == CONTENTS}

    def render(page: str) -> None:
        try:
            path = f"{page}.md"
            old, text = draft.read(path), _page_text(wiki, renderer, page)
            if text is None and not _is_orphan(wiki, page, old):
                return
            wiki.folder.inside(path)
            new = text.encode() if text else None
            if old is None or old.replace(b"\r\n", b"\n") != new:
                if old and (kept := keep_own_text(wiki, page, old, text or "", written)):
                    result.changed += kept
                    if text:  # the page shows its notes, which have just grown
                        new = (_page_text(wiki, PageFiles(wiki), page) or text).encode()
                draft.write(path, new)
            if _is_game(page) and not (new and is_ours(old)):
                rows.add(GAME_ROWS)  # it has come or gone
            texts[page] = new or b""
        except FileError as problem:
            result.notes.append(str(problem))

    for page in progress(pages, "Rendering") if progress else pages:
        render(page)
    if patched := _patched_contents(wiki, draft, rows):
        draft.write(INDEX_PAGE, patched)
        texts[CONTENTS] = patched
    elif rows:
        render(CONTENTS)
    change = draft.change(derived=True)
    wiki.commit(change)
    written.remember(texts)
    with wiki.index.transaction():
        wiki.index.mark_fresh(marks)
        if CONTENTS in texts:
            wiki.index.set_note(INDEX_PAGE, str(crc32(draft.read(INDEX_PAGE) or b"")))
    result.changed += [edit.path for edit in change.edits]
    return result


def _patched_contents(wiki: Wiki, draft: Draft, rows: set[str]) -> bytes | None:
    """Only if little is stale, and the rest of `index.md` is just as we last wrote it."""
    entities = rows - {GAME_ROWS}
    if not rows or len(entities) > 1 or CONTENTS in rows:
        return None
    page = draft.read(INDEX_PAGE)
    if str(crc32(page or b"")) != wiki.index.note(INDEX_PAGE):
        return None
    if page and GAME_ROWS in rows:
        page = with_new_games(wiki, page)
    if page and entities:
        page = with_new_row(wiki, page, entities.pop().removeprefix(ROW))
    return page
