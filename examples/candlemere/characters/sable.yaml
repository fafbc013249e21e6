schema_version: 1
entity: Sable
category: characters
slug: sable
created_by_ingest: demo-session
facts:
  - id: f-b5773f0bf4
    text: Sable is a member of the party.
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
