schema_version: 1
entity: Dunstan
category: characters
slug: dunstan
summary: A former river guard.
created_by_ingest: demo-session
facts:
  - id: f-f59e3b02ae
    text: Dunstan is a member of the party.
    about:
      - factions/the-party
    relation:
      to: factions/the-party
      type: member
    section: relationships
    source_id: demo-session
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-f0069f90a8
    text: Dunstan was a river guard for ten years, and has pulled a few people out of the water.
    section: background
    source_id: demo-session
    locator: "0:10:34-0:10:42"
    speaker: Tom
    raw_transcript_span: Dunstan was a river guard for ten years, he's pulled a few people out.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
