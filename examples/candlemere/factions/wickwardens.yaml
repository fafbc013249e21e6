schema_version: 1
entity: Wickwardens
category: factions
slug: wickwardens
created_by_ingest: demo-session
facts:
  - id: f-957298d409
    text: The Wickwardens are the guild that owns every hive in the valley and sets the price of wax.
    source_id: demo-session
    locator: "0:05:02-0:05:09"
    speaker: Alex
    raw_transcript_span: The Wickwardens are the guild that owns every hive in the valley and sets the price of wax.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
