schema_version: 1
entity: Captain Ysolt Brannock
category: characters
slug: captain-ysolt-brannock
created_by_ingest: demo-session
facts:
  - id: f-d845874d1a
    text: This is Captain Ysolt Brannock. She commands the town watch, which is six men and a dog.
    source_id: demo-session
    locator: "0:02:27-0:02:36"
    speaker: Alex
    raw_transcript_span: This is Captain Ysolt Brannock. She commands the town watch, which is six men and a dog.
    approved_at: "2026-12-25T06:14:05Z"
    approved_by: auto
    created_by_ingest: demo-session
