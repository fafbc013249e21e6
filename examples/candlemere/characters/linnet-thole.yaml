schema_version: 1
entity: Linnet Thole
category: characters
slug: linnet-thole
aliases:
  - name: Linnet
    added_by_ingest: demo-session
created_by_ingest: demo-session
facts:
  - id: f-bd126e6aa3
    text: Linnet Thole was her father's apprentice, and she is the only person alive who knows how to ring the bell properly.
    section: relationships
    source_id: demo-session
    locator: "0:09:22-0:09:29"
    speaker: Alex
    raw_transcript_span: Linnet Thole was her father's apprentice, and she is the only person alive who knows how to ring the bell properly.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-6feee41a1f
    text: This is Linnet Thole, daughter of Edric Thole.
    about:
      - characters/edric-thole
    relation:
      to: characters/edric-thole
      type: daughter
    section: relationships
    source_id: demo-session
    locator: "0:08:44-0:08:52"
    speaker: Alex
    raw_transcript_span: This is Linnet Thole, daughter of Edric Thole.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
