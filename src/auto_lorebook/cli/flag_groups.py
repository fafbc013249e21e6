"""Lets several commands share a list of flags, and take what is made of them as one value."""

from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature
from typing import Any

Command = Callable[..., None]


def flag_groups(**makers: Callable[..., object]) -> Callable[[Command], Command]:
    """Each named parameter gives way to its maker's flags, and receives what the maker returns."""
    flags = {name: signature(make).parameters for name, make in makers.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            for name, make in makers.items():
                given[name] = make(**{flag: given.pop(flag) for flag in flags[name]})
            command(**given)

        parameters = [
            parameter.replace(kind=parameter.KEYWORD_ONLY)
            for name, own in signature(command).parameters.items()
            for parameter in flags.get(name, {name: own}).values()
        ]
        vars(run)["__signature__"] = Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
