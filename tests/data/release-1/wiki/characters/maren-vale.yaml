schema_version: 1
entity: Maren Vale
category: characters
slug: maren-vale
aliases:
  - name: the Lamp Widow
    added_by_ingest: game-1
created_by_ingest: game-1
facts:
  - id: f-02ae568c9e
    text: Maren Vale, the Lamp Widow, keeps the lighthouse.
    section: role
    source_id: game-1
    locator: "0:00:01"
    speaker: GM
    raw_transcript_span: Maren Vale, the Lamp Widow, keeps the lighthouse.
    approved_at: "2026-12-25T13:54:26Z"
    approved_by: auto
    created_by_ingest: game-1
  - id: f-e5bdd910f9
    text: Maren Vale founded the Tidewardens after the great flood.
    about:
      - factions/tidewardens
    relation:
      to: factions/tidewardens
      type: founder
    source_id: game-1
    locator: "0:00:02"
    speaker: GM
    raw_transcript_span: Maren Vale founded the Tidewardens after the great flood.
    approved_at: "2026-12-25T13:54:26Z"
    approved_by: auto
    created_by_ingest: game-1
  - id: f-a9c9d2f2c2
    text: Maren Vale was born in the capital.
    status: disproven
    status_before: authoritative
    source_id: game-1
    locator: "0:00:03"
    speaker: GM
    raw_transcript_span: Maren Vale was born in the capital.
    approved_at: "2026-12-25T13:54:26Z"
    approved_by: auto
    created_by_ingest: game-1
  - id: f-1e965aec30
    text: Maren Vale was born on a herring boat.
    supersedes:
      - f-a9c9d2f2c2
    source_id: game-2
    locator: line 1
    speaker: GM
    raw_transcript_span: Maren Vale was born on a herring boat.
    approved_at: "2026-12-25T13:54:26Z"
    created_by_ingest: game-2
