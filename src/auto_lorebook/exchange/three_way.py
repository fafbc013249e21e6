"""Whose change wins when an import is updated, for a book and for a vault alike."""


class ThreeWayMerge:
    """Where the import and a person changed the same thing, the person's stays and is `kept`."""

    def __init__(self, overwrite: bool) -> None:
        self._overwrite = overwrite
        self.taken: list[str] = []
        self.kept: list[str] = []

    def _may(self, is_unedited: bool, what: str) -> bool:
        is_taken = is_unedited or self._overwrite
        (self.taken if is_taken else self.kept).append(what)
        return is_taken
