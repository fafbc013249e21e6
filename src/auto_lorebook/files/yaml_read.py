"""Reads YAML 1.2 as people save it. Any fault comes back as a file, a line and a remedy."""

import codecs
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

import yaml_rs
from pydantic import ValidationError

from auto_lorebook.files.yaml_numbers import with_spellings
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.record import Record

if TYPE_CHECKING:
    from auto_lorebook.files.yaml_tree import Node

R = TypeVar("R", bound=Record)

MAX_YAML_BYTES = 20_000_000
_WORTH_KEEPING = 20_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_ANCHOR = re.compile(r"&(?<![^\s\[{,]&)\S")
_FEW_BRACKETS = 200
# A bracket that is surely closed: no quote, comment or tag can hide the one that closes it.
_CLOSED = re.compile(r"""[\[{][^\[\]{}"'#!\r\n]*+[\]}]""")
_DEEP = re.compile(r"\n[ \t?:-]{48}")
_CONFLICT = re.compile(r"^<{7}(?: |$)", re.MULTILINE)


def decode(data: bytes, path: str) -> tuple[str, bytes, str]:
    """A file's text, with the byte-order mark and encoding that write it back the same way."""
    mark, encoding = next(((m, e) for m, e in _MARKS if data.startswith(m)), (b"", "utf-8"))
    body = data[len(mark) :]
    try:
        return body.decode(encoding), mark, encoding
    except UnicodeDecodeError as error:
        line = body.count(b"\n", 0, error.start) + 1
        raise FileError(path, "this is not UTF-8 text. Save the file as UTF-8.", line) from None


def load(text: str, path: str) -> dict[str, Any]:
    """The mapping that `text` holds. Dates stay strings, and numbers keep their spelling."""
    if len(text) > MAX_YAML_BYTES:
        raise FileError(path, f"over the limit of {MAX_YAML_BYTES // 10**6} MB. Split it up.")
    if len(text) < _WORTH_KEEPING:
        return _load(text, path)
    copy: dict[str, Any] = unshared(load_shared(text, path))
    return copy


@lru_cache(maxsize=4)
def load_shared(text: str, path: str) -> dict[str, Any]:
    """One change reads a big file several times, and copying costs far less than parsing."""
    return _load(text, path)


def _load(text: str, path: str) -> dict[str, Any]:
    data = _parse(text, path)
    if not isinstance(data, dict | None):
        raise FileError(path, "expected lines of the form `key: value`.", 1)
    spelt: dict[str, Any] = with_spellings(data or {}, text, lambda marked: _parse(marked, path))
    return spelt


def _parse(text: str, path: str) -> Any:
    if not text:  # as a missing file reads, which is not worth importing the careful parser for
        return None
    try:
        data = yaml_rs.loads(text, parse_datetime=False) if _is_plain(text) else None
    except yaml_rs.YAMLDecodeError:
        data = None
    return data if isinstance(data, dict) else load_carefully(text, path)


def _is_plain(text: str) -> bool:
    """Whether the fast parser may be used: it ignores merge keys, and deep nesting crashes it."""
    brackets = text.count("[") + text.count("{")
    if brackets >= _FEW_BRACKETS:
        brackets -= len(_CLOSED.findall(text))
    is_deep = _DEEP.search("\n" + text.replace("\r", "\n"))
    if brackets < _FEW_BRACKETS and not _ANCHOR.search(text) and not is_deep:
        return True
    # Those signs may all stand within text. Finding out costs a tenth of parsing carefully.
    tree = tree_of(text)
    return tree is not None and not any(node.kind == "alias" or node.prefix for node in tree.walk())


def load_carefully(text: str, path: str) -> Any:
    """Parses with ruamel.yaml, which is the judge of whatever the fast parser does not take."""
    from ruamel.yaml import YAML
    from ruamel.yaml.constructor import SafeConstructor
    from ruamel.yaml.error import YAMLError

    from auto_lorebook.files.yaml_tree import TooComplexError, parse_tree

    class DatesAsText(SafeConstructor):
        pass

    for tag in ("timestamp", "value"):
        DatesAsText.add_constructor(f"tag:yaml.org,2002:{tag}", SafeConstructor.construct_scalar)
    DatesAsText.add_constructor("tag:yaml.org,2002:str", _whole_text)
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = DatesAsText
    try:
        parse_tree(text)
        return unshared(yaml.load(text))
    except TooComplexError as error:
        raise FileError(path, f"{error}. Write the values out plainly.", error.line) from None
    except (YAMLError, ValueError, TypeError, AssertionError) as error:
        raise _syntax_error(error, text, path) from None


def _whole_text(constructor: Any, node: Any) -> str:
    """JSON escapes an emoji as two halves. They are joined, since half of one cannot be stored."""
    text: str = constructor.construct_scalar(node)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def unshared(value: Any) -> Any:
    """A deep copy in which a change to an anchored value does not change its aliases."""
    if isinstance(value, dict):
        return {k: item if type(item) is str else unshared(item) for k, item in value.items()}
    return [unshared(item) for item in value] if isinstance(value, list) else value


def _syntax_error(error: Exception, text: str, path: str) -> FileError:
    if conflict := _CONFLICT.search(text):
        problem = "a git conflict is unresolved. Keep the lines you want and delete the markers."
        return FileError(path, problem, text.count("\n", 0, conflict.start()) + 1)
    problem = str(getattr(error, "problem", None) or error).splitlines()[0]
    context = getattr(error, "context", None) or ""
    unclosed = "flow" in context or "quoted" in context or "simple key" in context
    mark = getattr(error, "context_mark" if unclosed else "problem_mark", None)
    line = mark.line + 1 if mark else text.count("\n", 0, getattr(error, "position", 0)) + 1
    if "duplicate key" in problem:
        problem, remedy = problem.partition(" with value")[0], "Join the two into one."
    elif "'\\t'" in problem:
        remedy = "Indent with spaces, not tabs."
    elif "flow" in context or "quoted" in context:
        remedy = "Close the quote or bracket that opens here."
    else:
        remedy = 'Check the indentation, and put quotes round any text that holds ": ".'
    return FileError(path, f"not valid YAML ({problem}). {remedy}", line)


def validate(model: type[R], data: dict[str, Any], path: str, text: str) -> R:
    """`data` as a record. `text`, from which it was loaded, gives an error its line."""
    version = data.get("schema_version") or 1
    if not re.fullmatch(r"\d{1,9}(\.0)?", str(version)):
        problem = f"schema_version must be a number, such as {model.schema_version}."
        raise FileError(path, problem, line_of(text, ["schema_version"]))
    if float(version) > model.schema_version:
        raise FileError(
            path,
            f"schema_version {version} is newer than this auto-lorebook reads "
            f"({model.schema_version}). Upgrade auto-lorebook.",
            line_of(text, ["schema_version"]),
        )
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise FileError(path, explain(error), line_of(text, error.errors()[0]["loc"])) from None


def explain(error: ValidationError) -> str:
    """The first thing wrong with a record, in one sentence."""
    fault = error.errors()[0]
    key = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "the file")
    if fault["type"] == "value_error":
        return fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "missing":
        return f"`{key}` is missing. Add it, in quotes if it is a word such as null or ~."
    if fault["type"] == "model_type":
        return f"`{key}` has an empty or misshapen entry. Fill it in, or delete it."
    remedy = " Put quotes round it." if fault["type"] == "string_type" else ""
    return f"`{key}`{fault['msg'].removeprefix('Input').removeprefix('String')}.{remedy}"


def tree_of(text: str) -> "Node | None":
    from ruamel.yaml.error import YAMLError

    from auto_lorebook.files.yaml_tree import TooComplexError, parse_tree

    try:
        return parse_tree(text)
    except (YAMLError, TooComplexError):
        return None


def line_of(text: str, path: Sequence[str | int]) -> int | None:
    tree = tree_of(text)
    return tree.line_of(path) if tree else None


def parse(model: type[R], data: bytes, path: str) -> R:
    text = decode(data, path)[0]
    return validate(model, load(text, path), path, text)
