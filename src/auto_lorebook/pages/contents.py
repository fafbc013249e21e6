"""`index.md`: every game, then every entity by category."""

from auto_lorebook.index.rows import EntityRow
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.markdown import escape, escape_piece
from auto_lorebook.lore.record import one_line
from auto_lorebook.pages.page_files import MARKER, has_page, link
from auto_lorebook.store.layout import game_page
from auto_lorebook.story.recap import game_source
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

_GAMES = "## Games"


def contents_page(wiki: Wiki) -> str:
    """It holds no counts, so that it changes only when a page comes, goes or is renamed."""
    try:
        setting = wiki.context().setting
        title, description = setting.name, setting.description
    except FileError:
        title = description = None
    canon = Canon(wiki)
    blocks = [MARKER, f"# {escape(title or 'Lorebook')}"]
    blocks += [escape(description)] if description else []
    blocks += _games(canon)
    rows: dict[str, list[str]] = {category: [] for category in CATEGORIES}
    for listed in canon.listing():
        if not _is_a_game(canon, listed):
            rows[listed.category].append(_row(listed))
    for category, listed_rows in rows.items():
        blocks += [f"## {category.capitalize()}", "\n".join(listed_rows)] if listed_rows else []
    return "\n\n".join(blocks) + "\n"


def _games(canon: Canon) -> list[str]:
    rows = [
        f"- {link(info.title, f'{game_page(info.source_id)}.md')}"
        + (f" ({escape_piece(one_line(info.session_date))})" if info.session_date else "")
        for info in canon.sources()
        if has_page(canon, info.source_id)
    ]
    return [_GAMES, "\n".join(rows)] if rows else []


def _is_a_game(canon: Canon, listed: EntityRow) -> bool:
    return game_source(canon, listed.head.get("recap_of")) is not None


def with_new_games(wiki: Wiki, page: bytes) -> bytes | None:
    """`page` with its list of games put right. None if it has no other list."""
    start = end = page.find(b"\n\n## ")
    if page.startswith(f"\n\n{_GAMES}\n".encode(), start):
        end = page.find(b"\n\n## ", start + 1)
    games = "".join(f"\n\n{block}" for block in _games(Canon(wiki)))
    return b"".join([page[:start], games.encode(), page[end:]]) if end >= 0 else None


def _row(listed: EntityRow) -> str:
    row = f"- {link(listed.name, f'{listed.id}.md')}"
    row += f" ({escape(', '.join(listed.aliases))})" if listed.aliases else ""
    row += " **Secret**" if listed.head.get("secret") else ""
    return row + (f": {escape(listed.head['summary'])}" if listed.head.get("summary") else "")


def with_new_row(wiki: Wiki, page: bytes, entity_id: str) -> bytes | None:
    """`page` with one entity's row put right, without the cost of making all the others.

    None if the entity has gone or is alone in its category, since a heading may change then.
    """
    listed = wiki.index.listed(entity_id)
    before, after = wiki.index.neighbours_by_name(listed) if listed else (None, None)
    if old := _find_row(page, entity_id):
        page = page[: old[0]] + page[old[1] :]
    if listed and not old and _is_a_game(Canon(wiki), listed):
        return page
    beside = _find_row(page, after or before or "")
    if not listed or not beside or listed.head.get("recap_of"):
        return None
    at = beside[0] if after else beside[1]
    row = _row(Canon(wiki).only_seen([listed])[0])
    return b"".join([page[:at], f"{row}\n".encode(), page[at:]])


def _find_row(page: bytes, entity_id: str) -> tuple[int, int] | None:
    """Users' text may hold the same link, but only behind a backslash."""
    target = link("", f"{entity_id}.md")[1:].encode()
    at = page.find(target)
    while at > 0 and page[at - 1] == ord("\\") and page[at - 2] != ord("\\"):
        at = page.find(target, at + 1)
    return (page.rfind(b"\n", 0, at) + 1, page.index(b"\n", at) + 1) if at > 0 else None
