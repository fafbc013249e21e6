schema_version: 1
entity: Tallow Hall
category: locations
slug: tallow-hall
summary: The seat of the Wickwardens, at the top of Candlemere.
created_by_ingest: demo-session
facts:
  - id: f-9db21b0ade
    text: Tallow Hall, the seat of the Wickwardens, is a long timber house at the very top of Candlemere.
    about:
      - factions/the-wickwardens
      - locations/candlemere
    relation:
      to: locations/candlemere
      type: located in
    sets:
      type: guild hall
    source_id: demo-session
    locator: "0:04:36-0:04:49"
    speaker: Alex
    raw_transcript_span: At the very top of the town you come to Tallow Hall. Tallow Hall is the seat of the Wickwardens, a long timber house with a hundred candles burning in its windows.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
