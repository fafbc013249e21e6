schema_version: 1
entity: Drowned Bell
category: items
slug: drowned-bell
visibility: legendary
activation:
  keywords:
    - bell
    - toll
  secondary:
    - wreck
created_by_ingest: game-1
facts:
  - id: f-739c9373c6
    text: The Drowned Bell rings before a wreck.
    status: hearsay
    source_id: game-1
    locator: "0:00:07"
    speaker: GM
    raw_transcript_span: The Drowned Bell rings before a wreck.
    approved_at: "2026-12-25T13:54:26Z"
    approved_by: auto
    created_by_ingest: game-1
