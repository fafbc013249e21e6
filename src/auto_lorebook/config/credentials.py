"""Keys. Each belongs to one server, and is never offered to another.

`credentials` holds a key a line: alone for OpenRouter, or after another server's origin.
"""

import os
import re
from urllib.parse import urlsplit

from auto_lorebook.config.settings import OPENROUTER_URL, Home
from auto_lorebook.files.atomic import read_if_there, replace_private
from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.errors import LoreError


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


_OPENROUTER = origin(OPENROUTER_URL)


def _stored(home: Home) -> dict[str, str]:
    path = home.folder / "credentials"
    lines = decode(read_if_there(path) or b"", str(path))[0].splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {row[0] if row[1:] else _OPENROUTER: row[-1] for row in rows if row}


def checked_key(key: str) -> str:
    if not re.fullmatch(r"[!-~]+", key):
        raise LoreError("The key has a space or an unusual character in it. Copy it again.")
    return key


def key_variables(home: Home) -> dict[str, str]:
    """The environment variables that keys are read from, by server."""
    return {
        _OPENROUTER: home.settings().openrouter.api_key_env,
        "https://api.openai.com": "OPENAI_API_KEY",
    }


def key_for(home: Home, url: str) -> str | None:
    """The key for the server at `url`: from that service's own variable, or else as stored."""
    variable = key_variables(home).get(origin(url), "")
    key = os.environ.get(variable, "").strip() or _stored(home).get(origin(url))
    return checked_key(key) if key else None


def store_key(home: Home, url: str, key: str | None) -> None:
    """Saves the key for the server at `url`, or with None forgets it."""
    keys = {**_stored(home), origin(url): key and checked_key(key)}
    lines = (
        f"{value}\n" if server == _OPENROUTER else f"{server} {value}\n"
        for server, value in keys.items()
        if value
    )
    replace_private(home.folder / "credentials", "".join(lines).encode())
