"""Foundry's codes for links and rolls, such as `@UUID[...]{label}`, become anchors and words."""

import html
import re
from collections.abc import Mapping

_LABEL = r"(?:\{(?P<label>[^{}]*+)\})?"
_NESTED = r"(?>(?:[^\[\]]|\[(?>(?:[^\[\]]|\[[^\[\]]*+\])*)\])*)"
_CODE = re.compile(
    r"(?P<tag><[^<>]*+>)"
    rf"|(?:(?:@|&amp;|&(?=[A-Z]))(?P<kind>[A-Za-z]{{2,30}})\[(?P<target>{_NESTED})\]"
    rf"|\[\[(?P<roll>{_NESTED})\]\]){_LABEL}"
)
_BY_PATH = ("uuid", "embed", "compendium")
_ID = re.compile(r"(?=.*\d|(?:.*[A-Z]){3})[A-Za-z0-9]{16}|([A-Za-z])\1{15}")
_COMMAND = re.compile(r"^/\w+ *|\s*#.*|\[[^\[\]]*\]|\b\w+=")


def anchored(text: str, names: Mapping[str, str]) -> str:
    """A link becomes `<a data-uuid>`. `names` label those that have no label, by id."""

    def shown(code: re.Match[str]) -> str:
        if code["tag"]:
            return code[0]
        if code["roll"] is not None:
            return code["label"] or _COMMAND.sub("", code["roll"])
        target, kind = html.unescape(code["target"]), code["kind"].lower()
        if kind == "embed":
            target = target.partition(" ")[0].removeprefix("uuid=")
        label = code["label"] or html.escape(_name(kind, target.partition("#")[0], names))
        return f'<a data-uuid="{html.escape(target)}">{label}</a>'

    return _CODE.sub(shown, text)


def ids_in(target: str) -> list[str]:
    """What a link may mean, the most exact first. An old link gives a name for an id."""
    path = target.partition("#")[0]
    return [part for part in (path, *reversed(path.split("."))) if part]


def _name(kind: str, target: str, names: Mapping[str, str]) -> str:
    if known := next(filter(None, map(names.get, ids_in(target))), None):
        return known
    if kind == "check":
        return " ".join(
            p.removeprefix("type:").replace("dc:", "DC ") for p in target.split("|")[:2]
        )
    last = target.rpartition(".")[2] if kind in _BY_PATH else target
    if kind in ("uuid", "embed", "localize") or _ID.fullmatch(last):
        return ""
    return " ".join(re.sub(r"\|.*|\b\w+[:=]|[\[\]]", " ", last).split())
