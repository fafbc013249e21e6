schema_version: 1
entity: Linnet Thole
category: characters
slug: linnet-thole
summary: Edric Thole's daughter and apprentice.
created_by_ingest: demo-session
facts:
  - id: f-aaca595f36
    text: Linnet Thole, Edric Thole's daughter and apprentice, is the only person alive who knows how to ring the Drowsing Bell properly.
    about:
      - items/the-drowsing-bell
      - characters/edric-thole
    relation:
      to: characters/edric-thole
      type: daughter
    sets:
      occupation: apprentice bellkeeper
    section: role
    importance: 3
    source_id: demo-session
    locator: "0:09:22-0:09:29"
    speaker: Alex
    raw_transcript_span: Linnet Thole was her father's apprentice, and she is the only person alive who knows how to ring the bell properly.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
