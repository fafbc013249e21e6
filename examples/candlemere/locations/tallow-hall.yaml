schema_version: 1
entity: Tallow Hall
category: locations
slug: tallow-hall
created_by_ingest: demo-session
facts:
  - id: f-cd61977249
    text: Tallow Hall is the seat of the Wickwardens, a long timber house with a hundred candles burning in its windows.
    about:
      - factions/wickwardens
    source_id: demo-session
    locator: "0:04:41-0:04:49"
    speaker: Alex
    raw_transcript_span: Tallow Hall is the seat of the Wickwardens, a long timber house with a hundred candles burning in its windows.
    approved_at: "2026-12-25T07:36:26Z"
    approved_by: auto
    created_by_ingest: demo-session
