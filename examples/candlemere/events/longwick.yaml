schema_version: 1
entity: Longwick
category: events
slug: longwick
created_by_ingest: demo-session
facts:
  - id: f-d507125c02
    text: Longwick is the midwinter festival, when every household floats a candle on the lake for each of its dead.
    source_id: demo-session
    locator: "0:07:25-0:07:33"
    speaker: Alex
    raw_transcript_span: Longwick is the midwinter festival, when every household floats a candle on the lake for each of its dead.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
