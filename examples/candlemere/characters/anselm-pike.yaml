schema_version: 1
entity: Anselm Pike
category: characters
slug: anselm-pike
summary: A half-elf monk who keeps Candlemere's burial records.
created_by_ingest: demo-session
facts:
  - id: f-a5bfdd65d5
    text: Brother Anselm Pike lives alone at Saint Orrin's Chapel and keeps Candlemere's burial records.
    about:
      - locations/saint-orrins-chapel
    sets:
      title: Brother
      location: Saint Orrin's Chapel
    section: role
    source_id: demo-session
    locator: "0:16:06-0:16:14"
    speaker: Alex
    raw_transcript_span: Brother Anselm Pike lives there alone and keeps the town's burial records.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-8946f95468
    text: Brother Anselm Pike is a tall, stooped half-elf with ink on his sleeves, and the last monk of his order.
    sets:
      species: half-elf
      occupation: monk
    section: description
    source_id: demo-session
    locator: "0:17:30-0:17:41"
    speaker: Alex
    raw_transcript_span: Brother Anselm Pike is a tall, stooped half-elf with ink on his sleeves, and he is the last monk of his order.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
