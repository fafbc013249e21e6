"""The flags that pick entities by what they are, for `flag_groups`."""

from auto_lorebook.cli.options import CategoryName, Search, Tags, Tier, Where
from auto_lorebook.curation.selection import Filter


def picking(
    category: CategoryName = None,
    tags: Tags = None,
    tier: Tier = None,
    search: Search = None,
    where: Where = None,
) -> Filter:
    return Filter(category, tags or (), tier, search, where or ())
