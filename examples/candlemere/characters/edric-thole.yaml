schema_version: 1
entity: Edric Thole
category: characters
slug: edric-thole
aliases:
  - name: Edric
    added_by_ingest: demo-session
created_by_ingest: demo-session
facts:
  - id: f-afcf67cf23
    text: Edric Thole was the guild's bellkeeper for forty years.
    source_id: demo-session
    locator: "0:06:06-0:06:13"
    speaker: Alex
    raw_transcript_span: Edric Thole was the guild's bellkeeper for forty years.
    approved_at: "2026-12-25T06:14:04Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-5bbac69c48
    text: Edric Thole died two nights ago, drowned in the Stillglass.
    about:
      - locations/stillglass
    section: history
    source_id: demo-session
    locator: "0:06:06-0:06:13"
    speaker: Alex
    raw_transcript_span: Edric Thole died two nights ago, drowned in the Stillglass.
    approved_at: "2026-12-25T06:14:04Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-a73d800bb0
    text: The letter is addressed to one Edric Thole, who you have never met.
    source_id: demo-session
    locator: "0:01:00-0:01:08"
    speaker: Alex
    raw_transcript_span: And the letter is addressed to one Edric Thole, who you have never met.
    approved_at: "2026-12-25T06:14:04Z"
    approved_by: auto
    created_by_ingest: demo-session
