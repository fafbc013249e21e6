"""Keeps what a person wrote in a page, before the page is written afresh."""

import re
from contextlib import suppress

from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.pages.page_files import is_ours
from auto_lorebook.pages.typed import typed_lines
from auto_lorebook.pages.written import WrittenLines
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import ASIDE, GAMES, notes_path
from auto_lorebook.wiki.notes_draft import append_notes, read_notes
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

_SECRET_LABEL = re.compile(r"\*\*secret|\[!secret", re.IGNORECASE)
_CITATION = re.compile(r"\[\^f-[a-z0-9-]+\](?!:)")


def typed_text(wiki: Wiki, page: str, old: bytes, new: str, written: WrittenLines) -> str:
    lines = typed_lines(wiki, page, decode(old, page)[0], new, written.of(page))
    return "\n".join([*lines, ""]) if lines else ""


def keep_own_text(wiki: Wiki, page: str, old: bytes, new: str, written: WrittenLines) -> list[str]:
    """It goes to the entity's notes, or with no entity to a file beside. Returns what changed."""
    kept, what = old, f"{page}.md was not one of our pages, so it"
    with suppress(FileError):  # a page saved in another encoding is kept whole
        if is_ours(old):
            if not (kept := typed_text(wiki, page, old, new, written).encode()):
                return []
            what = f"{page}.md is made from the YAML, so what was typed into it"
    draft = wiki.draft("Keep a page's text")
    fate = _to_notes(wiki, draft, page, old, kept) or _to_one_side(draft, page, kept)
    wiki.commit(change := draft.change(derived=True))
    wiki.notices.append(f"{what} {fate}")
    return [edit.path for edit in change.edits]


def _to_notes(wiki: Wiki, draft: Draft, page: str, old: bytes, kept: bytes) -> str | None:
    folder, _, name = page.partition("/")
    entity_id = wiki.index.recap_of(name) if folder == GAMES else page
    if not entity_id or not wiki.index.name_of(entity_id):
        return None
    try:
        text = _CITATION.sub("", decode(kept, page)[0])
        is_secret = not is_ours(old) or _shows_a_secret(wiki, entity_id, decode(old, page)[0], text)
        # It is there already if the page could not be written after an earlier move.
        if f"\n{text.strip()}\n" not in f"\n{read_notes(draft, entity_id)}\n":
            append_notes(draft, entity_id, text, secret=is_secret)
    except FileError:
        return None
    moved = f"has moved to {notes_path(entity_id)}."
    if not is_secret:
        return f"{moved} Players see what you do not mark as secret there."
    why = "It stood beside secrets" if is_ours(old) else "It may hold secrets"
    return f"{moved} {why}, so players do not see it until you take out the marks round it."


def _shows_a_secret(wiki: Wiki, entity_id: str, page: str, typed: str) -> bool:
    """Whoever types on such a page writes as the game master, and any line may be about it."""
    try:
        whole, players = Canon(wiki), Canon(wiki, View(PLAYERS))
    except LoreError:
        return True
    own_lines = set(typed.split("\n"))
    ours = "\n".join(line for line in page.splitlines() if line not in own_lines)
    if not players.shows(entity_id) or players.gives_away(ours) or _SECRET_LABEL.search(page):
        return True
    return _extent(whole, entity_id) != _extent(players, entity_id)


def _extent(canon: Canon, entity_id: str) -> object:
    entity, notes = canon.entity(entity_id), canon.notes(entity_id)
    own = entity and (len(entity.facts), len(entity.scenes), len(entity.aliases), entity.summary)
    paragraphs = notes.paragraphs if notes else []
    return own, len(canon.about(entity_id)), [paragraph.secret for paragraph in paragraphs]


def _to_one_side(draft: Draft, page: str, kept: bytes) -> str:
    aside = f"{page}{ASIDE}"
    while draft.read(aside) not in (None, kept):
        aside = aside.removesuffix(".md") + ASIDE
    draft.write(aside, kept)
    return f"is kept as {aside}."
