schema_version: 1
entity: The Telling
category: concepts
slug: the-telling
summary: The valley's funeral custom of telling every hive of a death.
created_by_ingest: demo-session
facts:
  - id: f-a6ab4dfc03
    text: "The Telling is the valley's funeral custom: every hive must be told the dead person's name before the third sunset, lest it swarm."
    sets:
      type: funeral custom
    section: customs
    source_id: demo-session
    locator: "0:04:03-0:04:16"
    speaker: Alex
    raw_transcript_span: "The Telling is the valley's funeral custom: when someone dies, every hive must be told by name before the third sunset. People here believe that a hive left untold will swarm and never come home."
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
