schema_version: 1
entity: Dunstan
category: characters
slug: dunstan
created_by_ingest: demo-session
facts:
  - id: f-eac9fbb685
    text: Dunstan was a river guard for ten years, he's pulled a few people out.
    status: trustworthy
    status_reason: said by the character's own player
    source_id: demo-session
    locator: "0:10:34-0:10:42"
    speaker: Tom
    raw_transcript_span: Dunstan was a river guard for ten years, he's pulled a few people out.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
