"""Writes YAML that 1.1 and 1.2 readers take the same way, with one line to a value."""

import io
import re
from functools import cache
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import SafeRepresenter

from auto_lorebook.files.yaml_numbers import Spelt, SpeltFloat, SpeltInt

# Words and figures that some version of YAML reads as a boolean, number, time, date or null.
_AMBIGUOUS = re.compile(
    r"y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(inf|nan)|[-+.]*\d[\w.:+-]*|\d{4}-\d.*",
    re.IGNORECASE,
)

# Text that needs no quotes, unless it is ambiguous or holds ": " or " #".
_PLAIN = re.compile(r"\w(?:.*[^\s:])?")
_KEY = re.compile(r"[a-z][a-z0-9_-]{1,60}")


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> Any:
        style = '"' if _AMBIGUOUS.fullmatch(text) or not text.isprintable() else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=style)

    def represent_spelt(self, number: Spelt) -> Any:
        # Under whichever tag a reader would give it, it is written bare.
        tag = YAML(typ="safe", pure=True).resolver.resolve(ScalarNode, str(number), (True, False))
        return self.represent_scalar(tag, str(number))


class _BlockRepresenter(_Representer):
    def represent_text(self, text: str) -> Any:
        lines = text.split("\n")
        is_tidy = text == text.strip() and all(s.isprintable() and s == s.rstrip() for s in lines)
        if lines[1:] and is_tidy:
            return self.represent_scalar("tag:yaml.org,2002:str", text, style="|")
        return super().represent_text(text)


for _kind in (_Representer, _BlockRepresenter):
    _kind.add_representer(str, _kind.represent_text)
    _kind.add_representer(SpeltInt, _kind.represent_spelt)
    _kind.add_representer(SpeltFloat, _kind.represent_spelt)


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
    lines = _quick_lines(data, dash_indent, blocks)
    return "\n".join(lines) + "\n" if lines else dump_carefully(data, dash_indent, blocks)


def dump_carefully(data: dict[str, Any], dash_indent: int = 2, blocks: bool = False) -> str:
    out = io.StringIO()
    _dumper(dash_indent, False, blocks).dump(data, out)
    return out.getvalue()


def _quick_lines(data: dict[Any, Any], dash_indent: int, blocks: bool) -> list[str] | None:
    """What ruamel would write, thirty times as fast. None for a shape that is left to it."""
    lines = []
    for key, value in data.items():
        if not isinstance(key, str) or not _KEY.fullmatch(key) or _AMBIGUOUS.fullmatch(key):
            return None
        if not value or not isinstance(value, dict | list):
            if (scalar := _quick_scalar(value, blocks)) is None:
                return None
            lines.append(f"{key}: {scalar}".rstrip(" "))
            continue
        lines.append(f"{key}:")
        first = "  " if isinstance(value, dict) else " " * dash_indent + "- "
        for entry in [value] if isinstance(value, dict) else value:
            if entry and isinstance(entry, dict):
                inner = _quick_lines(entry, dash_indent, blocks)
            else:
                scalar = _quick_scalar(entry, blocks) if isinstance(entry, str) else None
                inner = [scalar] if scalar else None
            if not inner:
                return None
            lines += [first + inner[0], *(" " * len(first) + line for line in inner[1:])]
    return lines


def _quick_scalar(value: Any, blocks: bool) -> str | None:
    if type(value) in (bool, int):  # not a subclass, which keeps the spelling that it was read with
        return str(value).lower()
    if isinstance(value, str) and value.isprintable() and _PLAIN.fullmatch(value):
        if not _AMBIGUOUS.fullmatch(value):
            if ": " not in value and " #" not in value and value[0] != "_":
                return value
        elif value.isascii() and '"' not in value and "\\" not in value:
            return f'"{value}"'
    line, _, more = dump_carefully({"k": value}, blocks=blocks).partition("\n")
    return None if more else line[3:]


def dump_inline(value: Any, *, in_brackets: bool = False) -> str:
    """`value` on one line, as it would follow a key, or as it would stand inside brackets."""
    if not in_brackets and not isinstance(value, dict | list):
        return dump({"key": value})[5:].rstrip("\n")
    out = io.StringIO()
    if isinstance(value, dict):  # within a list, a mapping of one key would lose its braces
        _dumper(0, True).dump(value, out)
        return out.getvalue().strip()
    _dumper(0, True).dump([value], out)
    return out.getvalue().strip()[1:-1]
