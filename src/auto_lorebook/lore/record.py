"""What every stored record shares: forgiving to read, sparing to write."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from auto_lorebook.lore.errors import did_you_mean

T = TypeVar("T")


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


# People write `tags: coast` as readily as `tags: [coast]`.
Many = Annotated[list[T], BeforeValidator(_listed)]


def new_list() -> list[Any]:
    """A default factory. Given `list`, pydantic parses its signature, which slows every start."""
    return []


def one_of(what: str, choices: Sequence[str]) -> Callable[[object], str]:
    """A validator that takes any letter case, and answers a slip with the nearest choice."""

    def choose(value: object) -> str:
        word = str(value).strip().lower()
        if word not in choices:
            hint = did_you_mean(word, choices) or f" Use one of: {', '.join(choices)}."
            raise ValueError(f'unknown {what} "{value}".{hint}')
        return word

    return choose


def one_line(text: str) -> str:
    return " ".join(text.split())


def printable(text: str) -> str:
    """`text` with escape codes and direction overrides shown as "�" instead of obeyed."""
    return UNPRINTABLE.sub("\ufffd", text)


UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Record(BaseModel):
    """A mapping in a YAML file. Keys that we do not know are ignored here and kept in the file."""

    model_config = ConfigDict(coerce_numbers_to_str=True, populate_by_name=True, defer_build=True)

    schema_version: ClassVar[int] = 1
    # The field that a bare string in place of the mapping stands for.
    shorthand: ClassVar[str | None] = None

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        if cls.shorthand and isinstance(data, str | int | float):
            return {cls.shorthand: data}
        return data

    def data(self, exclude: set[str] | None = None) -> dict[str, Any]:
        """The record as it is written: fields at their default are left out."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=exclude)

    def document(self) -> dict[str, Any]:
        """The record as a file of its own."""
        return {"schema_version": self.schema_version, **self.data()}
