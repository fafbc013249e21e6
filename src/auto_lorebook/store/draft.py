"""Builds a `Change` a step at a time. Nothing is written until the change is committed."""

from collections.abc import Callable, Iterable
from typing import Any

from auto_lorebook.files.yaml_read import decode, load, validate
from auto_lorebook.lore.change import Asked, Change, Comment, Edit
from auto_lorebook.lore.record import Record
from auto_lorebook.store.folder import Folder

Data = dict[str, Any]


class Draft:
    def __init__(self, folder: Folder, label: str) -> None:
        self.label = label
        self.asked = Asked.NOTHING
        self.folder = folder
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}
        self._open: dict[str, Data] = {}
        self._comments: dict[str, list[Comment]] = {}

    def read(self, path: str) -> bytes | None:
        """The file as this draft would leave it."""
        if path not in self._before:
            self._before[path] = self.folder.read(path)
        current = self._after.get(path, self._before[path])
        if path not in self._open:
            return current
        return _encoded(self._open[path], self._comments.get(path, []), current, path)

    @property
    def paths(self) -> list[str]:
        """The files that it has read or written."""
        return list(self._before)

    def exists(self, path: str) -> bool:
        return path in self._open or self.read(path) is not None

    def write(self, path: str, data: bytes | str | None) -> None:
        self._open.pop(path, None)
        self._comments.pop(path, None)
        self.read(path)
        self._after[path] = data.encode() if isinstance(data, str) else data

    def put(self, path: str, record: Record) -> None:
        """Replaces a whole file. For a file that people write in, use `edit`."""
        self.write(path, None)
        self._open[path] = record.document()

    def edit(self, path: str, model: type[Record] | None = None) -> Data:
        """The file's data, to change in place. A file that fails `model` is refused."""
        if path not in self._open:
            text = decode(self.read(path) or b"", path)[0]
            data = load(text, path)
            if model:
                validate(model, data, path, text)
            self._open[path] = data or {"schema_version": (model or Record).schema_version}
        return self._open[path]

    def add_comments(self, path: str, comments: Iterable[Comment]) -> None:
        """For a file that is open for editing."""
        self._comments.setdefault(path, []).extend(comments)

    def delete(self, path: str) -> None:
        self.write(path, None)

    def delete_tree(self, folder: str) -> None:
        for path in sorted({*self.folder.tree(folder), *self._touched(folder)}):
            self.delete(path)

    def holds_any(self, folder: str) -> bool:
        """Whether this draft would leave a YAML file directly in `folder`."""
        paths = (
            *(f"{folder}/{name}" for name in self.folder.names(folder)),
            *self._touched(folder),
        )
        return any(path.endswith(".yaml") and self.exists(path) for path in paths)

    def _touched(self, folder: str) -> list[str]:
        return [path for path in self._before if path.startswith(f"{folder}/")]

    def change(
        self,
        *,
        derived: bool = False,
        track: Callable[[list[str], str], Iterable[str]] | None = None,
    ) -> Change:
        paths = track(list(self._before), "Writing") if track else self._before
        edits = (Edit(path, self._before[path], self.read(path)) for path in paths)
        changed = tuple(edit for edit in edits if edit.before != edit.after)
        return Change(self.label, changed, derived, asked=self.asked)


def _encoded(data: Data, comments: list[Comment], current: bytes | None, path: str) -> bytes:
    from auto_lorebook.files.yaml_comments import with_comments
    from auto_lorebook.files.yaml_edit import rewrite
    from auto_lorebook.files.yaml_write import dump

    if current is None:
        return with_comments(dump(data, blocks=True), comments).encode()
    text, mark, encoding = decode(current, path)
    return mark + with_comments(rewrite(text, data, path), comments).encode(encoding)


def place(data: Data, key: str, value: Any, order: Iterable[str]) -> None:
    """Sets `key`. A new key goes where `order` has it, rather than at the end."""
    keys = list(order)
    later = keys[keys.index(key) + 1 :] if key in keys and key not in data else []
    data[key] = value
    names = list(data)
    first_later = next((n for n, name in enumerate(names) if name in later), len(names))
    for name in names[first_later:-1]:
        data[name] = data.pop(name)


def items(data: Data, key: str) -> list[Any]:
    """The entries under `key`, which may be missing, empty, or one entry without a dash."""
    value = data.get(key)
    return list(value) if isinstance(value, list) else [] if value is None else [value]
