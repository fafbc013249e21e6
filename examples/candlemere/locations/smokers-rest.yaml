schema_version: 1
entity: Smoker's Rest
category: locations
slug: smokers-rest
created_by_ingest: demo-session
facts:
  - id: f-c02f4b745d
    text: The Smoker's Rest is a tavern on the lowest terrace, built half on stilts over the water.
    source_id: demo-session
    locator: "0:12:15-0:12:24"
    speaker: Alex
    raw_transcript_span: The Smoker's Rest is a tavern on the lowest terrace, built half on stilts over the water.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
