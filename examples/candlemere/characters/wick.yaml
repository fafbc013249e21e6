schema_version: 1
entity: Wick
category: characters
slug: wick
created_by_ingest: demo-session
facts:
  - id: f-c51b10d193
    text: Wick is a member of the party.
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
