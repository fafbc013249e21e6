schema_version: 1
entity: The Drowsing Bell
category: items
slug: the-drowsing-bell
summary: A bronze handbell that puts bees to sleep.
created_by_ingest: demo-session
facts:
  - id: f-17253318bc
    text: The Drowsing Bell is a pear-sized bronze handbell that puts bees to sleep, letting the Wickwardens take honey without smoke.
    about:
      - factions/the-wickwardens
    sets:
      type: handbell
    importance: 3
    source_id: demo-session
    locator: "0:06:51-0:07:05"
    speaker: Alex
    raw_transcript_span: The Drowsing Bell is a bronze handbell that puts any bee that hears it to sleep. It's about the size of a pear. It's how they take the honey without smoke, and that's why their wax is so white.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-47b1cf6cce
    text: The Drowsing Bell has been missing since the night Edric Thole died.
    sets:
      state: missing
    section: history
    importance: 3
    source_id: demo-session
    locator: "0:07:06-0:07:11"
    speaker: Alex
    raw_transcript_span: the Drowsing Bell has been missing since the night Edric Thole died.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
