"""Where each wiki's site was last published. It is the user's own, so no wiki can redirect it."""

import json
from contextlib import suppress
from pathlib import Path

from auto_lorebook.config.settings import Home
from auto_lorebook.files.atomic import read_if_there, replace_private

_FILE = "published.json"


def _all(home: Home) -> dict[str, tuple[str, str]]:
    with suppress(ValueError, TypeError, AttributeError):
        stored = json.loads(read_if_there(home.folder / _FILE) or b"{}")
        return {root: (str(address), str(branch)) for root, (address, branch) in stored.items()}
    return {}


def last_target(home: Home, root: Path) -> tuple[str, str] | None:
    """The address and the branch."""
    return _all(home).get(str(root))


def keep_target(home: Home, root: Path, address: str, branch: str) -> None:
    targets = _all(home) | {str(root): (address, branch)}
    replace_private(home.folder / _FILE, json.dumps(targets, indent=1).encode())
