"""A wiki that an earlier tool of this name wrote."""

from support import cli


def test_it_opens_whole_and_looking_rewrites_nothing(v1):
    entities = cli("entities", "list", "--json").json
    assert sum(entity["fact_count"] for entity in entities) == 13
    assert v1.facts("Éowa Thrän")[0]["id"] == "owa-thr-n-f001"
    stages = {s["source_id"]: s["stage"] for s in cli("status", "--json").json["sources"]}
    assert stages == {"srt-3d3253ead3": "done", "session-02": "done", "session-03": "review"}
    assert len(v1.proposals()) == 3
    cli("run", "session-02", "--yes")
    assert v1.files() == v1.before


def test_its_pending_proposals_can_be_reviewed(v1):
    cli("proposals", "reject", "maren-vale-f005")
    cli("review", "--yes")
    assert v1.said("Maren Vale")[-1] == "Maren Vale owes the harbourmaster forty gold."
    for path in ("characters/maren-vale.yaml", "locations/gullwick.yaml"):
        assert v1.files()[path].startswith(v1.before[path])
    assert v1.files()["factions/tidewardens.yaml"] == v1.before["factions/tidewardens.yaml"]
    assert v1.text("factions/tidewardens.md").count("after the great flood.[^") == 1
    assert not v1.has(".wiki-state/pending/session-03")
    assert cli("status", "--json").json["next"] == "auto-lorebook run FILE"


def test_its_readings_can_be_planned_again(v1):
    assert "eleven stone piers" in cli("reject-ingest", "srt-3d3253ead3", code=1).err
    cli("reject-ingest", "srt-3d3253ead3", "--yes")
    assert v1.names() == ["Gullwick", "Maren Vale"]
    cli("run", "srt-3d3253ead3", code=1)
    proposed = {p["text"]: p["quote"] for p in v1.proposals("srt-3d3253ead3")}
    assert len(proposed) == 9
    assert proposed["Maren Vale founded the Tidewardens after the great flood."].startswith(
        "Marrow"
    )


def test_the_copies_of_a_fact_go_together(v1):
    def shown(*view):
        return cli("entities", "show", "Tidewardens", *view).out.count("founded")

    cli("facts", "move", "maren-vale-f002", "Tidewardens")
    assert shown() == 1
    cli("undo")
    v1.replace("characters/maren-vale.yaml", "  section: history", "  secret: true")
    assert shown("--as", "players") == 0
    cli("facts", "edit", "maren-vale-f002", "She founded them.")
    assert v1.said("Tidewardens")[0] == "She founded them."
    cli("facts", "retract", "maren-vale-f002")
    assert shown() == 0
