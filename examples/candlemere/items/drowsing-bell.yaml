schema_version: 1
entity: Drowsing Bell
category: items
slug: drowsing-bell
created_by_ingest: demo-session
facts:
  - id: f-47b1cf6cce
    text: The Drowsing Bell has been missing since the night Edric Thole died.
    about:
      - characters/edric-thole
    section: history
    source_id: demo-session
    locator: "0:07:06-0:07:11"
    speaker: Alex
    raw_transcript_span: And the Drowsing Bell has been missing since the night Edric Thole died.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-4b650026d4
    text: The Drowsing Bell is a bronze handbell that puts any bee that hears it to sleep.
    source_id: demo-session
    locator: "0:06:51-0:06:59"
    speaker: Alex
    raw_transcript_span: The Drowsing Bell is a bronze handbell that puts any bee that hears it to sleep.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
