schema_version: 1
entity: Longwick
category: events
slug: longwick
summary: The midwinter festival, when candles are floated on the lake for the dead.
created_by_ingest: demo-session
facts:
  - id: f-be42f809d7
    text: Longwick is the midwinter festival when households float candles for their dead, ending with the Drowsing Bell rung from a boat at midnight.
    about:
      - items/the-drowsing-bell
    sets:
      type: festival
    section: customs
    importance: 3
    source_id: demo-session
    locator: "0:07:25-0:07:38"
    speaker: Alex
    raw_transcript_span: Longwick is the midwinter festival, when every household floats a candle on the lake for each of its dead. It ends with the bell being rung from a boat at midnight.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
