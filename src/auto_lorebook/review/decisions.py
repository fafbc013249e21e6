"""What a person can say about a proposal. A keyboard, a flag or a test may supply any of these."""

from dataclasses import dataclass
from typing import Literal

from auto_lorebook.lore.entity import Category, Status

# How a claim stands to the fact that it repeats, contradicts or ends. With "supersedes" that fact
# never was true, with "ends" it no longer is, and with "separate" both hold.
Resolution = Literal["supersedes", "hearsay", "separate", "ends"]


@dataclass(frozen=True)
class Approve:
    resolution: Resolution | None = None
    automatic: bool = False  # by `--yes`
    aliases: bool = True  # whether the suggested ones are taken


@dataclass(frozen=True)
class Reject:
    pass


@dataclass(frozen=True)
class Later:
    pass


@dataclass(frozen=True)
class ApproveRest:
    """Approves this proposal and the entity's others, except those that need a closer look."""


@dataclass(frozen=True)
class RejectRest:
    pass


@dataclass(frozen=True)
class IgnoreName:
    """Rejects the entity's proposals, and keeps its name out of future ones."""


@dataclass(frozen=True)
class Amend:
    """Changes the proposal, and leaves it undecided."""

    text: str | None = None
    section: str | None = None
    status: Status | None = None
    secret: bool | None = None


@dataclass(frozen=True)
class Revise:
    """Changes one part of the proposal, such as `("scenes", 0, "name")`. None or "" drops it."""

    part: tuple[str | int, ...]
    value: object = None


@dataclass(frozen=True)
class SwapEnds:
    """Turns a drafted relation round."""


@dataclass(frozen=True)
class Reroute:
    """Gives the proposal, or all of its entity's, to another entity, which may be new."""

    name: str
    rest: bool = False


@dataclass(frozen=True)
class Recategorise:
    category: Category


@dataclass(frozen=True)
class ConfirmAlias:
    names: tuple[str, ...]


@dataclass(frozen=True)
class DeclineAliases:
    """No proposal of this source suggests them any more."""

    names: tuple[str, ...]


Decision = (
    Approve
    | Reject
    | Later
    | ApproveRest
    | RejectRest
    | IgnoreName
    | Amend
    | Reroute
    | Recategorise
    | ConfirmAlias
    | DeclineAliases
    | Revise
    | SwapEnds
)
