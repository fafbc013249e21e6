"""Starts a chat, and opens what each of its speakers knows."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from auto_lorebook.app.memory import open_memory
from auto_lorebook.app.user import User
from auto_lorebook.app.views import reopen_view
from auto_lorebook.app.workspace import folder_of
from auto_lorebook.chat.agent import Agent, find_speaker
from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.persona import Persona, find_persona, remembered_persona
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.wiki.view.canon import Canon


class ChatViews:
    """`audience` and `until` are as they were typed, and `also` names other wikis."""

    def __init__(
        self, root: Path, user: User, audience: str | None, until: str | None, also: Sequence[str]
    ) -> None:
        self._root, self._user, self._audience, self._until = root, user, audience, until
        folders = {nickname: folder_of(nickname) for nickname in also}
        self._also = {name: path for name, path in folders.items() if path != root.resolve()}

    def speaker(self, name: str | None) -> Agent:
        with self._own_view() as canon:
            return find_speaker(canon, name, self._audience, self._until)

    def persona(self, text: str) -> Persona | None:
        with self._own_view() as canon:
            return find_persona(canon, text)

    def last_persona(self, memories: Sequence[Memory]) -> Persona | None:
        """Only if they all know it already, as it may have been described in private."""
        first, *rest = {remembered_persona(memory) for memory in memories}
        return self.persona(first) if first and not rest else None

    def memory(self, agent: Agent) -> AbstractContextManager[Memory]:
        return open_memory(agent, self._user)

    @contextmanager
    def other_wikis(self, agent: Agent) -> Iterator[dict[str, Canon]]:
        """Each at its own chapter. A character whom one lacks knows only what its players do."""
        with ExitStack() as stack:
            canons = {}
            for nickname, folder in self._also.items():
                try:
                    canon = stack.enter_context(
                        reopen_view(folder, self._user, agent.audience, None)
                    )
                except LoreError:
                    audience = agent.audience and PLAYERS
                    canon = stack.enter_context(reopen_view(folder, self._user, audience, None))
                canons[nickname] = canon
            yield canons

    def _own_view(self) -> AbstractContextManager[Canon]:
        """The view of the person who is typing."""
        return reopen_view(self._root, self._user, self._audience, self._until)
