schema_version: 1
entity: Wick
category: characters
slug: wick
created_by_ingest: demo-session
facts:
  - id: f-c9bf3042f3
    text: Wick wants to throw a rock in it.
    status: trustworthy
    status_reason: said by the character's own player
    source_id: demo-session
    locator: "0:01:50-0:01:55"
    speaker: June
    raw_transcript_span: Wick wants to throw a rock in it.
    approved_at: "2026-12-25T06:14:05Z"
    approved_by: auto
    created_by_ingest: demo-session
