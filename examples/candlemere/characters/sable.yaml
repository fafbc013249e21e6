schema_version: 1
entity: Sable
category: characters
slug: sable
created_by_ingest: demo-session
facts:
  - id: f-7aa2cd021e
    text: Sable scrapes a bit into a handkerchief and says nothing to the daughter.
    status: trustworthy
    status_reason: said by the character's own player
    source_id: demo-session
    locator: "0:11:17-0:11:21"
    speaker: Priya
    raw_transcript_span: Sable scrapes a bit into a handkerchief and says nothing to the daughter.
    approved_at: "2026-12-25T06:14:05Z"
    approved_by: auto
    created_by_ingest: demo-session
