schema_version: 1
entity: Harrow Pass
category: locations
slug: harrow-pass
summary: The only road into the valley.
created_by_ingest: demo-session
facts:
  - id: f-d8fbb61aef
    text: Harrow Pass is the only road into the valley, and snow closes it for five months of the year.
    sets:
      type: mountain pass
    section: geography
    source_id: demo-session
    locator: "0:00:48-0:00:56"
    speaker: Alex
    raw_transcript_span: Harrow Pass is the only road into the valley, and snow closes it for five months of the year.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
