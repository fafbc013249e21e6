"""Works out how to take a change back while keeping whatever was edited since.

Each such file is merged three ways: the base is what the change left, our side is the file as it
is now, and their side is the file as it was before.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from auto_lorebook.files.yaml_edit import rewrite
from auto_lorebook.files.yaml_merge import Data, facts_by_id, merge_data, merged_text
from auto_lorebook.files.yaml_read import decode, load
from auto_lorebook.lore.change import Edit
from auto_lorebook.lore.errors import FileError
from auto_lorebook.store import layout
from auto_lorebook.store.draft import items


class Versions(NamedTuple):
    before: bytes | None
    after: bytes | None
    now: bytes | None

    @property
    def is_edited(self) -> bool:
        return self.now not in (self.before, self.after)


class Reversal(NamedTuple):
    edits: list[Edit]
    clashes: list[str]  # the files that could not be taken back whole; later edits stand there


def reverse(files: Mapping[str, Versions], *, after_crash: bool) -> Reversal:
    """After a crash, any part of the change may be missing, and no fact may be dropped."""
    results, clashes = _results(followed := _with_rename_followed(files, after_crash), after_crash)
    if clashes and after_crash and followed is not files:
        results, clashes = _results(files, after_crash)
    if not after_crash and (renamed := rename_in(files)) and files[renamed[1]].now is None:
        clashes.append(renamed[1])  # it has moved on, and would come back as its own twin
    edits = [Edit(path, files[path].now, data) for path, data in results.items()]
    # Deletions last, so that a crash here leaves too much rather than too little.
    edits.sort(key=lambda edit: edit.after is None)
    return Reversal([edit for edit in edits if edit.before != edit.after], clashes)


def _results(
    files: Mapping[str, Versions], after_crash: bool
) -> tuple[dict[str, bytes | None], list[str]]:
    stuck = {path for path, file in files.items() if file.is_edited and not _can_merge(path, file)}
    while True:
        try:
            reverser = _Reverser(files, stuck, after_crash)
            results = {path: reverser.result(path) for path in files if path not in stuck}
        except FileError as error:
            stuck.add(error.path)
            continue
        # A proposal that was only adjusted, and has been decided since, has nothing to take back.
        decided = {p for p in stuck if p.startswith(layout.PENDING) and files[p].now is None}
        return results, sorted((stuck - decided) | reverser.clashes)


def _can_merge(path: str, file: Versions) -> bool:
    if file.now is None or not path.endswith(".yaml"):
        return False
    # Of a file that the change made, only one that gathers entries can lose some and stay.
    gathers = path.startswith(layout.DECISIONS) or path.endswith("/waiting.yaml")
    return file.before is not None or gathers or layout.is_entity_file(path)


def _data(content: bytes | None, path: str) -> Data:
    return load(decode(content or b"", path)[0], path)


def rename_in(files: Mapping[str, Versions]) -> tuple[str, str] | None:
    """An entity's old path and its new one, if the change was a rename."""
    entities = {path: file for path, file in files.items() if layout.is_entity_file(path)}
    gone = [path for path, file in entities.items() if file.after is None]
    come = [path for path, file in entities.items() if file.before is None]
    if len(gone) != 1 or len(come) != 1:
        return None
    old, new = gone[0], come[0]
    is_same = _wordings(files[old].before, old) == _wordings(files[new].after, new)
    return (old, new) if is_same else None


def _with_rename_followed(
    files: Mapping[str, Versions], after_crash: bool
) -> Mapping[str, Versions]:
    """Edits to a renamed entity go back with it to its old name."""
    if not (renamed := rename_in(files)):
        return files
    old, new = renamed
    if files[old].is_edited or not files[new].is_edited:
        return files
    if after_crash and files[old].now is not None:
        # A person who saw a fact under both names may have tidied one away, so both files stay.
        left = set(map(str, _wordings(files[new].now, new)))
        if not left.issuperset(map(str, _wordings(files[old].now, old))):
            return files
    moved = files[new]._replace(before=files[old].before)
    return {**files, old: moved, new: Versions(None, None, None)}


def _wordings(content: bytes | None, path: str) -> list[Any]:
    facts = items(_data_if_sound(content, path), "facts")
    return [fact.get("text") if isinstance(fact, dict) else fact for fact in facts]


@dataclass
class _Side:
    """One version of a file, whose facts can be adjusted before the merge."""

    data: Data
    facts: dict[str, Any]
    is_adjusted: bool = False

    @classmethod
    def of(cls, data: Data, path: str) -> "_Side":
        return cls(data, facts_by_id(data, path) if layout.is_entity_file(path) else {})

    def put(self, fact_id: str, fact: Any) -> None:
        """None takes the fact out."""
        self.facts[fact_id], self.is_adjusted = fact, True

    def adjusted(self) -> Data:
        if not self.is_adjusted:
            return self.data
        data = self.data | {"facts": [fact for fact in self.facts.values() if fact is not None]}
        return {key: value for key, value in data.items() if key != "facts" or value}


class _Sides(NamedTuple):
    after: _Side
    now: _Side
    before: _Side


class _Reverser:
    def __init__(
        self, files: Mapping[str, Versions], stuck: Collection[str], after_crash: bool
    ) -> None:
        self._files, self._after_crash = files, after_crash
        self.clashes: set[str] = set()
        self._sides: dict[str, _Sides] = {}
        edited = [path for path, file in files.items() if file.is_edited]
        entities = [*filter(layout.is_entity_file, files)]
        # A deleted entity comes back whole, so a later edit that stands elsewhere costs it nothing.
        self._later_may_stand = not after_crash and any(files[p].after is None for p in entities)
        for path in {*edited, *entities} if any(map(layout.is_entity_file, edited)) else edited:
            if path not in stuck:
                self._sides[path] = self._read(path)
        homes = {i: path for path, sides in self._sides.items() for i in sides.before.facts}
        stranded = {
            fact_id
            for path in filter(layout.is_entity_file, stuck)
            for fact_id in facts_by_id(_data_if_sound(files[path].before, path), path)
        }
        for path, sides in self._sides.items():
            for fact_id in [i for i in sides.after.facts if i not in sides.before.facts]:
                if fact_id in homes:
                    self._send_home(fact_id, path, homes[fact_id])
                else:
                    self._settle_homeless(fact_id, path, fact_id in stranded)

    def _read(self, path: str) -> _Sides:
        file = self._files[path]
        after, now, before = (_data(data, path) for data in (file.after, file.now, file.before))
        if file.before is None:
            # It may have to stay for the sake of later entries. An entity keeps its secrecy then.
            head = after.keys() - {"facts", "scenes"} if layout.is_entity_file(path) else ()
            before = {k: v for k, v in after.items() if k in head or k == "schema_version"}
        return _Sides(*(_Side.of(data, path) for data in (after, now, before)))

    def _send_home(self, fact_id: str, path: str, home: str) -> None:
        """A fact that the change moved takes any later edit back with it."""
        sides, origin = self._sides[path], self._sides[home].before
        left, now = sides.after.facts[fact_id], sides.now.facts.get(fact_id)
        if now == left or not self._files[path].is_edited:
            return
        if now is None:
            if not self._after_crash:  # retracted, or moved on
                origin.put(fact_id, None)
            return
        was, left, edited = (
            {"id": fact_id} | (fact if isinstance(fact, dict) else {"text": fact})
            for fact in (origin.facts[fact_id], left, now)
        )
        origin.put(fact_id, merge_data(left, edited, was, path)[0])
        sides.after.put(fact_id, now)

    def _settle_homeless(self, fact_id: str, path: str, is_stranded: bool) -> None:
        """For a fact that the change added, or took from a file that cannot have it back."""
        sides, is_edited = self._sides[path], self._files[path].is_edited
        if not self._after_crash:
            if is_edited and fact_id not in sides.now.facts and not self._later_may_stand:
                self.clashes.add(path)
        elif is_stranded or is_edited:  # a person who edited the file may count on the fact
            if is_stranded:
                sides.before.put(fact_id, sides.after.facts[fact_id])
            sides.after.put(fact_id, None)

    def result(self, path: str) -> bytes | None:
        file, sides = self._files[path], self._sides.get(path)
        if sides is None or not (file.is_edited or sides.before.is_adjusted):
            return file.before
        if file.now is None:
            return file.before and _rewritten(file.before, sides.before.adjusted(), path)
        if file.after is None and file.is_edited and not self._after_crash:
            self.clashes.add(path)  # something new has taken a deleted file's name
            return file.now
        merged, rival = merge_data(
            sides.after.adjusted(), sides.now.data, sides.before.adjusted(), path
        )
        if merged != rival and not self._later_may_stand:
            self.clashes.add(path)
        if merged.get("facts") == [] and "facts" not in sides.before.data:
            merged = {key: value for key, value in merged.items() if key != "facts"}
        if file.before is None and merged == sides.now.data and not self._after_crash:
            self.clashes.add(path)  # all that the change did was to make the file
        before = file.after if file.before is None else file.before
        texts = [decode(data or b"", path)[0] for data in (file.after, file.now, before)]
        _, mark, encoding = decode(file.now, path)
        return mark + merged_text(merged, texts, path).encode(encoding)


def _rewritten(content: bytes, data: Data, path: str) -> bytes:
    text, mark, encoding = decode(content, path)
    return mark + rewrite(text, data, path).encode(encoding)


def _data_if_sound(content: bytes | None, path: str) -> Data:
    try:
        return _data(content, path)
    except FileError:
        return {}
