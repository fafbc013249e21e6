schema_version: 1
entity: Stillglass
category: locations
slug: stillglass
created_by_ingest: demo-session
facts:
  - id: f-38db3d6947
    text: The lake is called the Stillglass, and it has never frozen, not even in the hardest winter.
    source_id: demo-session
    locator: "0:01:55-0:02:03"
    speaker: Alex
    raw_transcript_span: The lake is called the Stillglass, and it has never frozen, not even in the hardest winter.
    approved_at: "2026-12-25T07:36:26Z"
    approved_by: auto
    created_by_ingest: demo-session
