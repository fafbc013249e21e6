schema_version: 1
entity: Harrow Pass
category: locations
slug: harrow-pass
created_by_ingest: demo-session
facts:
  - id: f-d8fbb61aef
    text: Harrow Pass is the only road into the valley, and snow closes it for five months of the year.
    source_id: demo-session
    locator: "0:00:48-0:00:56"
    speaker: Alex
    raw_transcript_span: Harrow Pass is the only road into the valley, and snow closes it for five months of the year.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-61357f9568
    text: You lost the mule, you gained a goat, and you spent a very bad night in Harrow Pass.
    section: history
    source_id: demo-session
    locator: "0:00:40-0:00:47"
    speaker: Alex
    raw_transcript_span: You lost the mule, you gained a goat, and you spent a very bad night in Harrow Pass.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
