"""`index.md`: every entity, by category."""

from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.markdown import escape
from auto_lorebook.pages.entity_page import MARKER, link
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
    for listed in wiki.index.listing():
        row = f"- {link(listed.name, f'{listed.id}.md')}"
        row += f" ({escape(', '.join(listed.aliases))})" if listed.aliases else ""
        row += " **Secret**" if listed.head.get("secret") else ""
        row += f": {escape(listed.head['summary'])}" if listed.head.get("summary") else ""
        rows[listed.category].append(row)
    for category, listed_rows in rows.items():
        blocks += [f"## {category.capitalize()}", "\n".join(listed_rows)] if listed_rows else []
    return "\n\n".join(blocks) + "\n"
