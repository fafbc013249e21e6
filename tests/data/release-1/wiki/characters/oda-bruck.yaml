schema_version: 1
entity: Oda Brück
category: characters
slug: oda-bruck
created_by_ingest: game-2
facts:
  - id: f-e241ea0306
    text: Oda Brück rows the night ferry.
    source_id: game-2
    locator: line 3
    speaker: GM
    raw_transcript_span: Oda Brück rows the night ferry.
    approved_at: "2026-12-25T13:54:26Z"
    created_by_ingest: game-2
  - id: f-fa774a4f38
    text: Oda Brück poisoned the zabbit heir.
    secret: true
    source_id: game-2
    locator: line 4
    speaker: GM
    raw_transcript_span: Oda Brück poisoned the zabbit heir.
    approved_at: "2026-12-25T13:54:26Z"
    created_by_ingest: game-2
  - id: f-79fdc99b92
    text: 'Oda Brück → Wren: fibbery'
    relation:
      to: characters/wren
      type: fibbery
      visibility: secret
    section: relationships
    approved_at: "2026-12-25T13:54:27Z"
  - id: f-580a035cbb
    text: Oda Brück was born in Skerrow.
    source_id: in-review
    locator: line 2
    speaker: GM
    raw_transcript_span: Oda Brück was born in Skerrow.
    approved_at: "2026-12-25T13:54:28Z"
    created_by_ingest: in-review
