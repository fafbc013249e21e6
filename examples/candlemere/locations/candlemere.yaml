schema_version: 1
entity: Candlemere
category: locations
slug: candlemere
created_by_ingest: demo-session
facts:
  - id: f-8bf629dd62
    text: Candlemere is a town of beekeepers, built on terraces above a black lake.
    source_id: demo-session
    locator: "0:01:25-0:01:30"
    speaker: Alex
    raw_transcript_span: Candlemere is a town of beekeepers, built on terraces above a black lake.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-df1ad33aab
    text: "Candlemere: It's tiny, but the roofs are slate, the windows have glass."
    source_id: demo-session
    locator: "0:01:38-0:01:50"
    speaker: Alex
    raw_transcript_span: Candlemere makes its living from wax, and every temple on the coast burns its candles. So it's tiny, but the roofs are slate, the windows have glass.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-06d383d356
    text: Candlemere makes its living from wax, and every temple on the coast burns its candles.
    section: geography
    source_id: demo-session
    locator: "0:01:38-0:01:43"
    speaker: Alex
    raw_transcript_span: Candlemere makes its living from wax, and every temple on the coast burns its candles.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
