"""Turn game transcripts into a cited wiki that you approve and own.

What is named here is public, and docs/python.md describes it. The modules below are not.
"""

from typing import TYPE_CHECKING

from auto_lorebook.lore.errors import LoreError, NotFoundError

if TYPE_CHECKING:
    from auto_lorebook.api import (
        Brief,
        Citation,
        Context,
        Entity,
        Fact,
        Hit,
        Lorebook,
        Thread,
        View,
    )

__all__ = [
    "Brief",
    "Citation",
    "Context",
    "Entity",
    "Fact",
    "Hit",
    "LoreError",
    "Lorebook",
    "NotFoundError",
    "Thread",
    "View",
]

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        """Loads the library on first use, since every command imports this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from auto_lorebook import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
