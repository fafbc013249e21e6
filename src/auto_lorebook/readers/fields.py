"""What the name of a column or key says about its values."""

import re

_SECRET = re.compile(r"secrets?|spoilers?|[gd]m[ _-]?(?:only|notes?|secrets?)", re.IGNORECASE)


def is_secret_field(name: str) -> bool:
    return bool(_SECRET.fullmatch(name))
