"""What a person can say about a proposal. A keyboard, a flag or a test may supply any of these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from auto_lorebook.lore.entity import Category, Status
from auto_lorebook.lore.proposal import Proposal

if TYPE_CHECKING:
    from auto_lorebook.review.names import NewName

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
class Unlink:
    position: int  # among `links.linked_names`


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
    | Unlink
    | SwapEnds
)


# Those below name their proposals, as the person saw them. Those above concern the first in line.


@dataclass(frozen=True)
class DecidePage:
    approve: Sequence[Proposal] = ()
    reject: Sequence[Proposal] = ()
    later: Sequence[Proposal] = ()

    @property
    def proposals(self) -> list[Proposal]:
        return [*self.approve, *self.reject, *self.later]


@dataclass(frozen=True)
class DecideNames:
    keep: Sequence["NewName"] = ()
    drop: Sequence["NewName"] = ()
    ignore: Sequence["NewName"] = ()  # dropped, and never proposed again
    later: Sequence["NewName"] = ()

    @property
    def proposals(self) -> list[Proposal]:
        names = (*self.keep, *self.drop, *self.ignore, *self.later)
        return list({p.key: p for new in names for p in new.proposals}.values())


@dataclass(frozen=True)
class ChangeName:
    """Makes one of these changes to a new name, and leaves it undecided."""

    new: "NewName"
    same_as: str | None = None  # an entity, another new name, or a better name for this one
    category: Category | None = None
    declined: Sequence[str] = ()  # suggested aliases

    @property
    def proposals(self) -> list[Proposal]:
        return self.new.proposals


Together = DecidePage | DecideNames | ChangeName
