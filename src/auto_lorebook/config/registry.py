"""The wikis that this user has, and which one is active. Nothing is ever picked silently."""

import os
import re
from pathlib import Path

from auto_lorebook.config.settings import Home, Registered
from auto_lorebook.lore.errors import LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.names import slugify
from auto_lorebook.lore.record import UNPRINTABLE

_NICKNAME = re.compile(r"\w[\w .-]{0,63}")


def looks_like_path(text: str) -> bool:
    return text.startswith((".", "~")) or "/" in text or os.sep in text


def _typed(nickname: str) -> str:
    """As any shell takes it."""
    return f'"{nickname}"' if " " in nickname else nickname


class Registry:
    def __init__(self, home: Home) -> None:
        self.home = home

    def folder(self, entry: Registered) -> Path:
        """A relative path in the config counts from the config's own folder."""
        return (self.home.folder / Path(entry.path).expanduser()).resolve()

    def named(self, nickname: str) -> Registered:
        wikis = self.home.wikis().wikis
        for entry in wikis:
            if entry.nickname == nickname:
                return entry
        hint = did_you_mean(nickname, (entry.nickname for entry in wikis))
        raise NotFoundError(
            f'No wiki is called "{nickname}".{hint} See `auto-lorebook wiki list`, or start a new '
            "one by its path: `auto-lorebook wiki use ./FOLDER`."
        )

    def at(self, folder: Path) -> Registered | None:
        wikis = self.home.wikis().wikis
        return next((entry for entry in wikis if self.folder(entry) == folder.resolve()), None)

    def resolve(self, nickname: str | None = None) -> Registered:
        """The wiki that `--wiki` names, or else the active one. Its folder is sure to exist."""
        entry = self.named(nickname) if nickname is not None else self._active()
        if not self.folder(entry).is_dir():
            raise LoreError(
                f'The wiki "{entry.nickname}" should be at {self.folder(entry)}, but that folder '
                "does not exist. Restore or mount it, switch with `auto-lorebook wiki use "
                f"NICKNAME`, or forget it with `auto-lorebook wiki remove "
                f"{_typed(entry.nickname)}`."
            )
        return entry

    def _active(self) -> Registered:
        settings = self.home.wikis()
        for entry in settings.wikis:
            if entry.nickname == settings.active_wiki:
                return entry
        problem = (
            f'The active wiki, "{settings.active_wiki}", is not in {self.home.config_path}.'
            if settings.active_wiki
            else "No wiki is active."
        )
        raise LoreError(
            f"{problem} Run `auto-lorebook wiki list`, then `auto-lorebook wiki use NICKNAME`; or "
            "start one with `auto-lorebook wiki use ./FOLDER`."
        )

    def entry_for(self, folder: Path, nickname: str | None) -> Registered:
        """The entry that `folder` has or would get. Raises if it cannot have one."""
        folder = folder.expanduser().resolve()
        if folder.exists() and not folder.is_dir():
            raise LoreError(f"{folder} is a file. A wiki is a folder: give a folder's path.")
        if UNPRINTABLE.search(str(folder)):
            raise LoreError(f"{folder} has a name that is not plain text. Rename it first.")
        if entry := self.at(folder):
            if nickname and nickname != entry.nickname:
                raise LoreError(
                    f'{folder} is registered already, as "{entry.nickname}". To change that, run '
                    f"`auto-lorebook wiki rename {_typed(entry.nickname)} {_typed(nickname)}`."
                )
            return entry
        if nickname is None:
            nickname = folder.name if _NICKNAME.fullmatch(folder.name) else slugify(folder.name)
        self.check_nickname(nickname, " Choose another with --name.")
        return Registered(nickname=nickname, path=str(folder))

    def add(self, entry: Registered) -> None:
        with self.home.editing() as (data, settings):
            if entry not in settings.wikis:
                self.check_nickname(entry.nickname)
                data.setdefault("active_wiki", None)
                data["wikis"] = [*(data.get("wikis") or []), entry.data()]

    def activate(self, nickname: str) -> None:
        with self.home.editing() as (data, _):
            data["active_wiki"] = self.resolve(nickname).nickname

    def remove(self, nickname: str) -> Registered:
        """Forgets a wiki. Its folder is not touched."""
        with self.home.editing() as (data, settings):
            entry = self.named(nickname)
            del data["wikis"][settings.wikis.index(entry)]
            if settings.active_wiki == nickname:
                data["active_wiki"] = None
        return entry

    def rename(self, old: str, new: str) -> None:
        with self.home.editing() as (data, settings):
            position = settings.wikis.index(self.named(old))
            self.check_nickname(new)
            data["wikis"][position]["nickname"] = new
            if settings.active_wiki == old:
                data["active_wiki"] = new

    def check_nickname(self, nickname: str, remedy: str = "") -> None:
        if not _NICKNAME.fullmatch(nickname):
            raise LoreError(
                f'"{nickname}" cannot be a nickname. Use up to 64 letters, digits and hyphens.'
            )
        for entry in self.home.wikis().wikis:
            if entry.nickname == nickname:
                raise LoreError(f'"{nickname}" is the nickname of {entry.path} already.{remedy}')
