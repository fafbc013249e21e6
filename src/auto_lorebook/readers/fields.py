"""Which columns and keys are read into secret turns of their own."""

import json
import re
from collections.abc import Callable

IsApart = Callable[[str], bool]

_SECRET = re.compile(r"secrets?|spoilers?|[gd]m[ _-]?(?:only|notes?|secrets?)", re.IGNORECASE)
_KEY = re.compile(r'"((?>(?:[^"\\\n]|\\u[0-9a-fA-F]{4}){1,80}))"\s*+:')


def is_secret_field(name: str) -> bool:
    """Stored sources are cut by this, so it cannot grow. `lore.privacy` has the whole rule."""
    return bool(_SECRET.fullmatch(name))


def keys_in(json_text: str) -> set[str]:
    return {json.loads(f'"{key}"', strict=False) for key in set(_KEY.findall(json_text))}
