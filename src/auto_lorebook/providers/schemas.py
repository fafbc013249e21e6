"""Replies as JSON: a schema that strict servers accept, and parsing that forgives wrapping."""

import json
import re
from functools import cache
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

# OpenAI and Anthropic each refuse some other keywords, so ranges are checked in code.
_PLAIN = ("type", "enum", "items", "anyOf", "properties")


class Answer(BaseModel):
    """A reply or a part of one. A whole reply's fields are lists, which may be empty."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        """A model with no schema writes null for whatever it has nothing to say of."""
        if not isinstance(data, dict):
            return data
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {
            key: value for key, value in data.items() if value is not None or key not in optional
        }

    @classmethod
    def blank(cls) -> Self:
        needed = (name for name, field in cls.model_fields.items() if field.is_required())
        return cls.model_validate({name: [] for name in needed})


A = TypeVar("A", bound=Answer)


@cache
def strict_schema(shape: type[Answer]) -> dict[str, Any]:
    whole = shape.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return plain(whole["$defs"][node["$ref"].rpartition("/")[2]])
        kept = {key: node[key] for key in _PLAIN if key in node}
        if "items" in kept:
            kept["items"] = plain(kept["items"])
        if "anyOf" in kept:
            kept["anyOf"] = [plain(option) for option in kept["anyOf"]]
        if "properties" in kept:
            kept["properties"] = {name: plain(p) for name, p in kept["properties"].items()}
            kept |= {"required": list(kept["properties"]), "additionalProperties": False}
        return kept

    return plain(whole)


def parse_answer(shape: type[A], text: str) -> A:
    """Raises ValueError, in words that a model can act on. Thoughts and fences are passed over."""
    text = text if text.lstrip().startswith("{") else text.rpartition("</think>")[2]
    problem, resume = "it holds no JSON object", 0
    for start in [found.start() for found in re.finditer(r"\{", text)][:50]:
        if start < resume:
            continue
        try:
            data, resume = json.JSONDecoder(strict=False).raw_decode(text, start)
            return shape.model_validate_json(json.dumps(data))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            problem = "; ".join(faults)
        except json.JSONDecodeError as error:
            problem, resume = f"it is not valid JSON ({error.msg})", error.pos
        except RecursionError:
            break
    raise ValueError(problem)
