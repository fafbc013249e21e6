schema_version: 1
entity: Telling
category: concepts
slug: telling
created_by_ingest: demo-session
facts:
  - id: f-15cb7f2c4a
    text: "The Telling is the valley's funeral custom: when someone dies, every hive must be told by name before the third sunset."
    source_id: demo-session
    locator: "0:04:03-0:04:11"
    speaker: Alex
    raw_transcript_span: "The Telling is the valley's funeral custom: when someone dies, every hive must be told by name before the third sunset."
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
