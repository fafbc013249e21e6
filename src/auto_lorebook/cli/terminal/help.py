"""Lays out a command's help: no Python types, no cut summaries, and examples fit to copy."""

import inspect
import re
from typing import Any

_RANGE = re.compile(r"(?:; |  \[)(?:[\d.]+<=)?x[<>]=[\d.]+\]$")


def _parts(command: Any) -> tuple[str, str]:
    """Its description, and its example."""
    about, _, example = inspect.cleandoc(command.help or "").partition("Example: ")
    return about.strip(), example


def _summary(command: Any) -> str:
    return re.split(r"(?<=\.)\s", _parts(command)[0])[0].replace("\n", " ")


def _arguments(command: Any) -> list[Any]:
    return [param for param in command.params if param.param_type_name == "argument"]


def usage_of(command: Any) -> list[str]:
    names = (a.metavar if a.required else f"[{a.metavar}]" for a in _arguments(command))
    return ["[OPTIONS]", *names]


def _option(ctx: Any, param: Any) -> tuple[str, str]:
    names, text = param.get_help_record(ctx)
    # A number out of range is refused with its range, which here would only be noise.
    text = _RANGE.sub(lambda found: "]" if found[0][0] == ";" else "", text)
    return names.replace("<", "").replace(">", ""), text


def write_help(command: Any, ctx: Any, formatter: Any) -> None:
    about, example = _parts(command)
    children = {n: c for n, c in getattr(command, "commands", {}).items() if not c.hidden}
    options = [p for p in command.get_params(ctx) if p.param_type_name == "option" and not p.hidden]
    command.format_usage(ctx, formatter)
    formatter.write_paragraph()
    with formatter.indentation():
        formatter.write_text(about)
    sections = {
        "Commands": [(name, _summary(child)) for name, child in children.items()],
        "Arguments": [(param.metavar, param.help or "") for param in _arguments(command)],
        "Options": [_option(ctx, param) for param in options],
    }
    for title, rows in sections.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)
    examples = [_parts(child)[1] for child in children.values()] or [example]
    with formatter.section("Examples" if children else "Example"):
        formatter.write("".join(f"  {line}\n" for line in examples))
