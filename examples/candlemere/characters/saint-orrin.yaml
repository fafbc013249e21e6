schema_version: 1
entity: Saint Orrin
category: characters
slug: saint-orrin
created_by_ingest: demo-session
facts:
  - id: f-a959db7389
    text: Saint Orrin founded Candlemere three hundred years ago, and he cast the bell with his own hands.
    about:
      - locations/candlemere
    relation:
      to: locations/candlemere
      type: founder
    section: history
    status: hearsay
    status_reason: said by a character
    source_id: demo-session
    locator: "0:17:52-0:18:06"
    speaker: Alex
    raw_transcript_span: He says, "Saint Orrin founded Candlemere three hundred years ago, and he cast the bell with his own hands.
    approved_at: "2026-12-25T07:36:26Z"
    approved_by: auto
    created_by_ingest: demo-session
