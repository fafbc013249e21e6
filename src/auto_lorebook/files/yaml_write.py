"""Writes YAML that 1.1 and 1.2 readers take the same way, with one line to a value."""

import io
import re
from functools import cache
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

# Words and figures that some version of YAML reads as a boolean, number, time, date or null.
_AMBIGUOUS = re.compile(
    r"y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(inf|nan)|[-+.]*\d[\w.:+-]*|\d{4}-\d.*",
    re.IGNORECASE,
)


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> Any:
        style = '"' if _AMBIGUOUS.fullmatch(text) or not text.isprintable() else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=style)


class _BlockRepresenter(_Representer):
    def represent_text(self, text: str) -> Any:
        lines = text.split("\n")
        is_tidy = text == text.strip() and all(s.isprintable() and s == s.rstrip() for s in lines)
        if lines[1:] and is_tidy:
            return self.represent_scalar("tag:yaml.org,2002:str", text, style="|")
        return super().represent_text(text)


for _kind in (_Representer, _BlockRepresenter):
    _kind.add_representer(str, _kind.represent_text)


@cache
def _dumper(dash_indent: int, flow: bool, blocks: bool = False) -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.Representer = _BlockRepresenter if blocks else _Representer
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.default_flow_style = flow
    yaml.width = 1 << 30
    yaml.indent(mapping=2, sequence=dash_indent + 2, offset=dash_indent)
    return yaml


def dump(data: dict[str, Any], dash_indent: int = 2, *, blocks: bool = False) -> str:
    """With `blocks`, which is for a whole new file, a text of several lines keeps them."""
    out = io.StringIO()
    _dumper(dash_indent, False, blocks).dump(data, out)
    return out.getvalue()


def dump_inline(value: Any, *, in_brackets: bool = False) -> str:
    """`value` on one line, as it would follow a key, or as it would stand inside brackets."""
    if not in_brackets and not isinstance(value, dict | list):
        return dump({"k": value})[3:].rstrip("\n")
    out = io.StringIO()
    _dumper(0, True).dump([value], out)
    return out.getvalue().strip()[1:-1]
