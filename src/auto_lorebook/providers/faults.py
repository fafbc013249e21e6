"""How a call can fail: for good, by itself, or by its length."""

from auto_lorebook.lore.errors import LoreError


class StopError(LoreError):
    """No other call can succeed either, or none may be made."""


class CallError(LoreError):
    """This call failed. Others may not."""


class TooLongError(CallError):
    """The prompt did not fit, or the reply was cut off. Half as much may do."""


class UnansweredError(Exception):
    """The reply has to be waited for. `Model` does so once it has asked all that it can."""
