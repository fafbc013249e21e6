schema_version: 1
entity: Gullwick
category: locations
slug: gullwick
summary: A town on stilts.
tags:
  - coast
  - town
activation:
  priority: 85
created_by_ingest: game-1
facts:
  - id: f-98b4340b46
    text: Gullwick is built on eleven stone piers.
    source_id: game-1
    locator: "0:00:05"
    speaker: GM
    raw_transcript_span: Gullwick is built on eleven stone piers.
    also_cited:
      - source_id: game-2
        locator: line 2
        speaker: GM
        raw_transcript_span: Gullwick is built on eleven stone piers.
    approved_at: "2026-12-25T13:54:26Z"
    approved_by: auto
    created_by_ingest: game-1
  - id: f-0ae802787c
    text: A xelmite seal lies under it.
    secret: true
    known_to:
      - characters/wren
    source_id: game-2
    approved_at: "2026-12-25T13:54:26Z"
  - id: f-dad4a509a8
    text: '{{char:1}} mends the nets here.'
    about:
      - characters/wren
    approved_at: "2026-12-25T13:54:26Z"
