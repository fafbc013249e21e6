"""Good replies on disk, so that nothing finished is paid for twice."""

import json
from contextlib import suppress
from pathlib import Path

from auto_lorebook.files.atomic import read_if_there, replace_private
from auto_lorebook.lore.names import digest


class ReplyCache:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    @staticmethod
    def key(*request: object) -> str:
        return digest(json.dumps(request), length=32)

    def get(self, key: str) -> bytes | None:
        return read_if_there(self._folder / f"{key}.json") if self._folder else None

    def put(self, key: str, reply: str) -> None:
        if self._folder:
            with suppress(OSError):  # the reply in hand is still good
                replace_private(self._folder / f"{key}.json", reply.encode())
