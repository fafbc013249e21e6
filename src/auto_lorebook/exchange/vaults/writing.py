"""Writes what a note brings, or takes it out, and keeps what a person has done since."""

from collections.abc import Mapping
from typing import Any

from auto_lorebook.exchange.three_way import ThreeWayMerge
from auto_lorebook.exchange.vaults.ledger import Copied, Placed
from auto_lorebook.exchange.vaults.merging import find, merged, without
from auto_lorebook.exchange.vaults.secrecy import appended, enclosed, open_lines
from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.entity import Alias, Fact
from auto_lorebook.lore.names import digest, name_key
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import notes_path
from auto_lorebook.wiki.entity_draft import EntityDraft

_SINGLE = ("summary", "image", "secret")


def as_written(text: str, is_enclosed: bool) -> str:
    return enclosed(text) if text and is_enclosed else text


class Writer(ThreeWayMerge):
    """For one note."""

    def __init__(self, draft: Draft, entity_id: str, *, overwrite: bool = False) -> None:
        super().__init__(overwrite)
        self._draft, self._path = draft, notes_path(entity_id)

    def _read(self) -> str:
        return decode(self._draft.read(self._path) or b"", self._path)[0].replace("\r\n", "\n")

    def _write(self, text: str) -> None:
        """In the file's own encoding and line ends."""
        was, mark, encoding = decode(self._draft.read(self._path) or b"", self._path)
        text = text.replace("\n", "\r\n") if "\r\n" in was else text
        self._draft.write(self._path, mark + text.encode(encoding) if text.strip() else None)

    def text(self, was: Placed, now: Placed) -> None:
        base, theirs = (as_written(side.text, side.is_enclosed) for side in (was, now))
        if base == theirs:
            return
        result = ours = self._read()
        if not base:
            result = ours if find(theirs, ours) >= 0 else appended(ours, theirs)
        elif not theirs:
            result = self._without(base, ours)
        else:
            # Who may see it comes first, so that a disputed line cannot hold that up.
            step = as_written(was.text, now.is_enclosed)
            if step != base and ours.strip():
                result = merged(base, ours, step, overwrite=True)[0]
            revised, is_disputed = merged(step, result, theirs, overwrite=self._overwrite)
            # A new line may belong under a private heading that the person has taken out.
            if open_lines(revised) <= open_lines(result) | open_lines(theirs):
                result = revised
            else:
                is_disputed = True
            self.kept += ["text"] if is_disputed else []
        if result != ours:
            self._write(result)
            self.taken.append("text" if was.text != now.text else "secret")

    def _without(self, base: str, ours: str) -> str:
        """A person's lines stay, and stay hidden if it was the note's marks that hid them."""
        before, within, after = (part.strip("\n") for part in without(base, ours))
        self.kept += ["text"] if within.strip() else []
        rest = "\n\n".join(filter(None, [within, after]))
        result = appended(f"{before}\n", rest) if rest else f"{before}\n"
        if open_lines(result) <= open_lines(ours):
            return result
        return appended(f"{before}\n", enclosed(rest))

    def fields(self, entity: EntityDraft, was: Placed, now: Placed) -> None:
        for name in _SINGLE:
            base, theirs = was.fields.get(name), now.fields.get(name)
            ours = entity.data.get(name) or None
            if theirs not in (base, ours) and self._may(ours == base, name):
                entity.set(name, theirs)
        for name in ("aliases", "tags"):
            base, theirs = was.fields.get(name, []), now.fields.get(name, [])
            gone = {_key(item) for item in base if item not in theirs}
            stored = items(entity.data, name)
            listed = [item for item in stored if _key(item) not in gone]
            have = set(map(_key, listed))
            listed += [item for item in theirs if item not in base and _key(item) not in have]
            if listed != stored:
                entity.set(name, listed)
                self.taken.append(name)

    def facts(self, entity: EntityDraft, was: Placed, now: Placed, time: str) -> list[str]:
        """Returns the ids of those that it wrote."""
        written = []
        for fact_id in {**was.facts, **now.facts}:
            base, theirs = was.facts.get(fact_id), now.facts.get(fact_id)
            stored = entity.fact(fact_id) if entity.has_fact(fact_id) else None
            ours = stored and Fact.model_validate(stored).data(exclude={"approved_at"})
            what = next(iter((theirs or base or {}).get("sets", ())), "relations")
            if theirs in (base, ours) or not self._may(ours == base, what):
                continue
            if ours:
                entity.remove_fact(fact_id)
            if theirs:
                entity.add_fact(stamped(theirs, time))
                written.append(fact_id)
        return written


def stamped(fact: Mapping[str, Any], time: str) -> dict[str, Any]:
    return Fact.model_validate({**fact, "approved_at": time}).data()


def _key(item: object) -> str:
    return name_key(Alias.model_validate(item).name)


def is_as_copied(draft: Draft, picture: Copied) -> bool:
    return picture.is_ours and digest(draft.read(picture.path) or b"") == picture.digest
