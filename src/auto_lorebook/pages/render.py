"""Keeps the pages in step with the canon."""

from dataclasses import dataclass, field

from auto_lorebook.index.scan import Progress
from auto_lorebook.index.update import CONTENTS
from auto_lorebook.lore.entity import CATEGORIES, entity_path
from auto_lorebook.lore.errors import FileError
from auto_lorebook.pages.contents import contents_page
from auto_lorebook.pages.entity_page import MARKER, EntityPages
from auto_lorebook.store.draft import Draft
from auto_lorebook.wiki.wiki import Wiki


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
        return _render(wiki, all_pages(wiki), progress)


def all_pages(wiki: Wiki) -> list[str]:
    """Every page that should exist, and every one that does."""
    files = (f"{folder}/{name}" for folder in CATEGORIES for name in wiki.folder.names(folder))
    pages = {path.rpartition(".")[0] for path in files if path.endswith((".md", ".yaml"))}
    return sorted({CONTENTS, *pages, *wiki.index.stale_pages()})


def _render(wiki: Wiki, pages: list[str], progress: Progress | None) -> Rendered:
    draft, entity_pages, result = wiki.draft("Render pages"), EntityPages(wiki), Rendered()
    for page in progress(pages, "Rendering") if progress else pages:
        try:
            if page == CONTENTS:
                _put(wiki, draft, page, contents_page(wiki), result)
            elif entity := wiki.index.entity(page):
                _put(wiki, draft, page, entity_pages.page(entity), result)
            elif not wiki.folder.exists(entity_path(page)) and _is_ours(draft.read(f"{page}.md")):
                draft.delete(f"{page}.md")
        except FileError as problem:
            result.notes.append(str(problem))
    change = draft.change(derived=True)
    wiki.commit(change)
    wiki.index.mark_fresh(pages)
    result.changed = [edit.path for edit in change.edits]
    return result


def _is_ours(page: bytes | None) -> bool:
    return page is not None and MARKER.encode() in page[:400]


def _put(wiki: Wiki, draft: Draft, page: str, text: str, result: Rendered) -> None:
    path = f"{page}.md"
    wiki.folder.inside(path)
    old = draft.read(path)
    if old and not _is_ours(old):
        aside = f"{page}.old.md"
        while draft.exists(aside):
            aside = aside.removesuffix("md") + "old.md"
        draft.write(aside, old)
        result.notes.append(f"{path} was not one of our pages, so it is kept as {aside}.")
    if old is None or old.replace(b"\r\n", b"\n") != text.encode():
        draft.write(path, text)
