schema_version: 1
entity: Maud Averil
category: characters
slug: maud-averil
aliases:
  - name: Maud
    added_by_ingest: demo-session
created_by_ingest: demo-session
facts:
  - id: f-a4822f8735
    text: Maud Averil is the head of the Wickwardens, and she has led the guild for thirty-one years.
    about:
      - factions/wickwardens
    relation:
      to: factions/wickwardens
      type: head
    section: role
    source_id: demo-session
    locator: "0:05:26-0:05:33"
    speaker: Alex
    raw_transcript_span: Maud Averil is the head of the Wickwardens, and she has led the guild for thirty-one years.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-d4aee15667
    text: Maud's given me a room at the hall. She's been very kind. She keeps asking whether I've practiced.
    status: hearsay
    status_reason: said by a character
    source_id: demo-session
    locator: "0:11:45-0:11:52"
    speaker: Alex
    raw_transcript_span: "\"Maud's given me a room at the hall. She's been very kind. She keeps asking whether I've practiced.\""
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-807fb613a6
    text: Maud Averil is blind, and she can tell one hive from another by its hum.
    source_id: demo-session
    locator: "0:05:34-0:05:41"
    speaker: Alex
    raw_transcript_span: Maud Averil is blind, and she can tell one hive from another by its hum.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
