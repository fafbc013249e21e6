"""SillyTavern World Info, and Chub's books, which hold a card's field names beside its own."""

from collections.abc import Sequence
from typing import Any, ClassVar

from auto_lorebook.exchange.books.book import Book, Outgoing, Row, Settings
from auto_lorebook.exchange.books.format import Format, numbered
from auto_lorebook.exchange.books.slots import Slot, keys, logic_slot, number, text, truth

# Settings that we only carry, each with its name among a card entry's extensions.
CARRIED = {
    "depth": "depth",
    "role": "role",
    "probability": "probability",
    "useProbability": "useProbability",
    "excludeRecursion": "exclude_recursion",
    "preventRecursion": "prevent_recursion",
    "delayUntilRecursion": "delay_until_recursion",
    "group": "group",
    "groupOverride": "group_override",
    "groupWeight": "group_weight",
    "scanDepth": "scan_depth",
    "useGroupScoring": "use_group_scoring",
    "sticky": "sticky",
    "cooldown": "cooldown",
    "delay": "delay",
    "vectorized": "vectorized",
    "automationId": "automation_id",
    "ignoreBudget": "ignore_budget",
    "outletName": "outlet_name",
    "triggers": "triggers",
    "matchPersonaDescription": "match_persona_description",
    "matchCharacterDescription": "match_character_description",
    "matchCharacterPersonality": "match_character_personality",
    "matchCharacterDepthPrompt": "match_character_depth_prompt",
    "matchScenario": "match_scenario",
    "matchCreatorNotes": "match_creator_notes",
}


def placement(value: Any) -> Any:
    return (
        {"before_char": 0, "after_char": 1}.get(value, value) if isinstance(value, str) else value
    )


class SillyTavern(Format):
    name, label = "sillytavern", "SillyTavern World Info"
    ids = ("uid", "id")
    bookkeeping = ("displayIndex", "addMemo", "extensions.addMemo", "extensions.displayIndex")
    assumed: ClassVar[Settings] = {"selective": True, "decorators": []}
    usual_rank, takes_metadata = 10, True
    slots: ClassVar[dict[str, Slot]] = {
        "title": Slot("comment ~name", text),
        "content": Slot("content", text),
        "keywords": Slot("key ~keys", keys),
        "secondary": Slot("keysecondary ~secondary_keys", keys),
        "selective": Slot("selective", truth),
        "logic": logic_slot("selectiveLogic ~extensions.selectiveLogic"),
        # Null leaves the choice to the user's own settings.
        "case_sensitive": Slot("caseSensitive ~case_sensitive", truth, lambda on: on or None),
        "whole_words": Slot("matchWholeWords", truth, lambda on: None if on else False),
        "pinned": Slot("constant", truth),
        "enabled": Slot("!disable ~enabled", truth),
        "order": Slot("order ~insertion_order", number),
        "placement": Slot("position", placement),
        **{name: Slot(f"{name} ~extensions.{name}") for name in CARRIED},
    }
    blank: ClassVar[Row] = {
        "uid": None,
        "key": [],
        "keysecondary": [],
        "comment": "",
        "content": "",
        "constant": False,
        "selective": True,
        "selectiveLogic": 0,
        "addMemo": True,
        "order": 100,
        "position": 0,
        "disable": False,
        "probability": 100,
        "useProbability": True,
        "depth": 4,
    }

    def document(self, items: Sequence[Outgoing], books: Sequence[Book], name: str) -> Any:
        rows = [{"uid": None} | self.row(item) for item in items]
        numbered(rows, "uid", twin="id")
        entries = {str(row["uid"]): row for row in rows}
        shell = books[0].shell if books else {}
        if books and books[0].label != self.label:
            return shell | {"entries": entries}
        # Agnai knows the file by its having no other key. The copy is stale after any edit.
        is_as_it_was = shell.get("entries") == entries and "originalData" in shell
        kept = {"originalData": shell["originalData"]} if is_as_it_was else {}
        for key in shell.keys() - {"entries", *kept}:
            self.losses[f'the book\'s own "{key}"'] = 0
        return {"entries": entries, **kept}
