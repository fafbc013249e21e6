schema_version: 1
entity: Brother Anselm Pike
category: characters
slug: brother-anselm-pike
created_by_ingest: demo-session
facts:
  - id: f-82406dc006
    text: Brother Anselm Pike is a tall, stooped half-elf with ink on his sleeves, and he is the last monk of his order.
    source_id: demo-session
    locator: "0:17:30-0:17:41"
    speaker: Alex
    raw_transcript_span: Brother Anselm Pike is a tall, stooped half-elf with ink on his sleeves, and he is the last monk of his order.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-b180be906a
    text: Brother Anselm Pike lives there alone and keeps the town's burial records.
    section: whereabouts
    source_id: demo-session
    locator: "0:16:06-0:16:14"
    speaker: Alex
    raw_transcript_span: Brother Anselm Pike lives there alone and keeps the town's burial records.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
