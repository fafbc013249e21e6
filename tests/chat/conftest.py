import pytest
from model_server import streamed

MAREN = """\
entity: Maren Vale
facts:
  - Maren Vale keeps the lighthouse.
  - {text: Maren Vale hides a zabbit in the cellar., secret: true}
  - {text: Maren Vale once sank the Wumpet., known_to: [Maren Vale]}
"""


@pytest.fixture
def wiki(table):
    table.write("characters/maren-vale.yaml", MAREN)
    table.write("characters/qorvax.yaml", "entity: Qorvax\nsecret: true\nfacts: [He is a lich.]\n")
    table.write("locations/gullwick.yaml", "entity: Gullwick\nfacts: [It has eleven piers.]\n")
    return table


def _answer(call):
    if call.body.get("stream"):
        return streamed("So ", "it is.")
    if call.kind == "turns":
        said = [line.partition(": ")[2] for line in call.section("turns")]
        notes = [
            {"kind": "fact", "text": f"Noted: {s}", "turns": [n]} for n, s in enumerate(said, 1)
        ]
        return {"notes": [note for note in notes if "So it is" not in note["text"]]}
    return {"sentences": [f"Summary of {len(call.section('notes'))}."]}


@pytest.fixture
def model(server):
    """It agrees with everything, and notes whatever the user says."""
    server.answer = _answer
    return server
