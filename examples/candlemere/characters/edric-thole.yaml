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
    approved_at: "2026-12-25T07:36:25Z"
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
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-0ce59cfbfc
    text: Edric came here that night because he'd been followed home twice, and he wanted the bell somewhere safe.
    status: hearsay
    status_reason: said by a character
    source_id: demo-session
    locator: "0:18:50-0:19:02"
    speaker: GM
    raw_transcript_span: "\"Every bellkeeper knows. He came here that night because he'd been followed home twice, and he wanted the bell somewhere safe."
    also_cited:
      - source_id: demo-session
        locator: "0:18:47-0:18:49"
        speaker: GM
        raw_transcript_span: '"And Edric knew all this?"'
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
  - id: f-a73d800bb0
    text: The letter is addressed to one Edric Thole, who you have never met.
    source_id: demo-session
    locator: "0:01:00-0:01:08"
    speaker: Alex
    raw_transcript_span: And the letter is addressed to one Edric Thole, who you have never met.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
