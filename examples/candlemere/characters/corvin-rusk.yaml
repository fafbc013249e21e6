schema_version: 1
entity: Corvin Rusk
category: characters
slug: corvin-rusk
created_by_ingest: demo-session
facts:
  - id: f-e513dc4890
    text: Corvin Rusk is a wax merchant from the coast who has been trying to break the guild's monopoly for years.
    source_id: demo-session
    locator: "0:09:53-0:10:01"
    speaker: Alex
    raw_transcript_span: Corvin Rusk is a wax merchant from the coast who has been trying to break the guild's monopoly for years.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-a3407c43d8
    text: Corvin Rusk wears a ring on every finger and carries his own silver cup wherever he goes.
    section: description
    source_id: demo-session
    locator: "0:14:17-0:14:23"
    speaker: Alex
    raw_transcript_span: Corbin Rusk wears a ring on every finger and carries his own silver cup wherever he goes.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-9d19eed558
    text: They say Corvin Rusk paid a man fifty gold to steal that bell.
    section: rumours
    status: hearsay
    status_reason: told as a rumour or at second hand
    source_id: demo-session
    locator: "0:13:42-0:13:49"
    speaker: Alex
    raw_transcript_span: '"They say Corbin Rusk paid a man fifty gold to steal that bell.'
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-d99c3979b2
    text: The rumor in the tavern is that Corvin Rusk means to sell the bell on the coast as soon as the pass opens.
    section: rumours
    status: hearsay
    status_reason: told as a rumour or at second hand
    source_id: demo-session
    locator: "0:14:00-0:14:08"
    speaker: Alex
    raw_transcript_span: The rumor in the tavern is that Corvin Rusk means to sell the bell on the coast as soon as the pass opens.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
