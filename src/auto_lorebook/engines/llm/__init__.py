"""The engine that asks a model. Its instructions are the files in `prompts/`."""

from functools import cache
from importlib.resources import files


@cache
def prompt(name: str) -> str:
    return (files(__name__) / "prompts" / f"{name}.md").read_text("utf-8")


def fenced(tag: str, lines: list[str]) -> str:
    """Users' text between tags that it cannot close; nothing at all if there is none."""
    body = "\n".join(lines).replace("</", "< /")
    return f"<{tag}>\n{body}\n</{tag}>\n" if lines else ""
