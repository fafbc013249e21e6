"""`index.md`: every entity, by category."""

from auto_lorebook.index.rows import EntityRow
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.markdown import escape
from auto_lorebook.pages.entity_page import MARKER, link
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


def contents_page(wiki: Wiki) -> str:
    """It holds no counts, so that it changes only when an entity comes, goes or is renamed."""
    try:
        setting = wiki.context().setting
        title, description = setting.name, setting.description
    except FileError:
        title = description = None
    blocks = [MARKER, f"# {escape(title or 'Lorebook')}"]
    blocks += [escape(description)] if description else []
    rows: dict[str, list[str]] = {category: [] for category in CATEGORIES}
    for listed in Canon(wiki).listing():
        rows[listed.category].append(_row(listed))
    for category, listed_rows in rows.items():
        blocks += [f"## {category.capitalize()}", "\n".join(listed_rows)] if listed_rows else []
    return "\n\n".join(blocks) + "\n"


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
    beside = _find_row(page, after or before or "")
    if not listed or not beside:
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
