schema_version: 1
entity: Recover the Drowsing Bell
category: threads
slug: recover-the-drowsing-bell
created_by_ingest: demo-session
facts:
  - id: f-71c12f607b
    text: Maud Averil asked the party to recover the Drowsing Bell by Longwick, four days away, offering sixty gold each.
    about:
      - characters/maud-averil
      - items/the-drowsing-bell
    sets:
      progress: open
      kind: quest
    section: history
    importance: 3
    source_id: demo-session
    locator: "0:07:14-0:07:19"
    speaker: Alex
    raw_transcript_span: I need it back by Longwick. That gives you four days.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
