schema_version: 1
entity: Captain Ysolt Brannock
category: characters
slug: captain-ysolt-brannock
created_by_ingest: demo-session
facts:
  - id: f-6c3a7c9e37
    text: Captain Ysolt Brannock commands the town watch, which is six men and a dog.
    section: role
    source_id: demo-session
    locator: "0:02:27-0:02:36"
    speaker: Alex
    raw_transcript_span: This is Captain Ysolt Brannock. She commands the town watch, which is six men and a dog.
    approved_at: "2026-12-25T07:36:26Z"
    approved_by: auto
    created_by_ingest: demo-session
