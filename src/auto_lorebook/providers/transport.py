"""How a prompt reaches a model and its reply comes back. `Model` does all the rest."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any

from auto_lorebook.providers.meter import Meter, Price

Message = dict[str, Any]
Pieces = Generator[str, None, None]


@dataclass(frozen=True)
class Shape:
    """The JSON that a reply must be."""

    name: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class Call:
    system: str
    messages: Sequence[Message]  # a question, then for a repair the bad reply and its fault
    reply_tokens: int  # what a usual reply takes
    shape: Shape | None  # None for plain text
    meter: Meter  # counts each reply that the transport gets, as it may be billed for bad ones
    halt: threading.Event  # set once nothing more should be sent
    is_one_of_many: bool = False  # that have this system prompt
    name: str = ""  # the same whenever this is asked, and fit for a file
    fault: str = ""  # for a repair, why the reply could not be used


class Transport(ABC):
    """It raises `CallError` where one call failed, and `StopError` where every call would."""

    is_by_hand = False  # each call costs a trip, and its reply may be another call's

    def __init__(self, address: str, model: str, context_window: int, prompt_share: float) -> None:
        """Cached replies are known by `address` and `model`, so both must stay as they are."""
        self.address, self.model = address, model
        self._context_window, self._prompt_share = context_window, prompt_share
        self.place = address  # as a person is told it
        self.calls_at_once = 1
        self.density = 1.0  # real prompt tokens for each that `tokens` estimates, as last seen
        self.is_free = True  # where no price is known, whether that means that there is none
        self.notes: dict[str, None] = {}  # what a person should know of it, once each
        self.usage_caveat = ""  # follows any figures of use, where they are not the whole truth

    @abstractmethod
    def send(self, call: Call) -> str:
        """The whole reply, unchecked. `calls_at_once` threads may be in here together."""

    def stream(self, call: Call) -> Pieces:
        """The reply piece by piece. Raises after the last if the reply did not finish."""
        yield self.send(call)

    def holds_reply(self, name: str) -> bool:
        """Whether it has a reply at hand, which then outranks the cached one."""
        return False

    def wait(self) -> None:
        """Returns when it is worth sending again the calls that raised `UnansweredError`."""
        raise NotImplementedError

    @property
    def description(self) -> str:
        return f"{self.model} at {self.place}"

    @property
    def price(self) -> Price | None:
        return None

    @property
    def context_window(self) -> int:
        return self._context_window

    @property
    def prompt_budget(self) -> int:
        """The most tokens that a prompt may take. The rest of the context is for the reply."""
        return int(self.context_window * min(self._prompt_share, 0.9))
