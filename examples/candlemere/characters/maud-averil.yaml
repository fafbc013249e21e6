schema_version: 1
entity: Maud Averil
category: characters
slug: maud-averil
summary: The blind old head of the Wickwardens.
created_by_ingest: demo-session
facts:
  - id: f-d378aced50
    text: Maud Averil, a small, blind old woman who tells hives apart by their hum, has led the Wickwardens for thirty-one years.
    about:
      - factions/the-wickwardens
    relation:
      to: factions/the-wickwardens
      type: leader
    sets:
      occupation: guild head
    section: role
    importance: 3
    source_id: demo-session
    locator: "0:05:26-0:05:41"
    speaker: Alex
    raw_transcript_span: Maud Averil is the head of the Wickwardens, and she has led the guild for thirty-one years. Maud Averil is blind, and she can tell one hive from another by its hum.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
