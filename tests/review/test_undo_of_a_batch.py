"""`review --yes` is one change, however often it writes to a file."""

import pytest
from support import cli


@pytest.mark.parametrize("count", [3, 23])  # a long batch is gathered up as it goes
def test_undo_gives_the_bytes_from_before_the_first_approval(table, count):
    table.write("characters/oda.yaml", "# Mine.\nentity:   Oda\n")
    facts = [
        (name, f"{name} owns lamp number {n}.") for n in range(count) for name in ("Oda", "Wren")
    ]
    game = "".join(f"GM: {text}\n" for _, text in facts[:count])
    table.propose("one", game, "".join(f"- **{name}**: {text}\n" for name, text in facts[:count]))
    cli("render")
    before = table.files()
    cli("review", "--yes")
    assert len(table.facts("Oda")) + len(table.facts("Wren")) == count
    after = table.files()

    cli("undo")
    assert table.files() == before
    cli("undo", "1")
    assert table.files() == after
