schema_version: 1
entity: The Smoker's Rest
category: locations
slug: the-smokers-rest
summary: Candlemere's only inn.
created_by_ingest: demo-session
facts:
  - id: f-dbb0643504
    text: The Smoker's Rest, Candlemere's only inn, is a tavern on the lowest terrace, built half on stilts over the water.
    about:
      - locations/candlemere
    relation:
      to: locations/candlemere
      type: located in
    sets:
      type: tavern
    source_id: demo-session
    locator: "0:12:15-0:12:24"
    speaker: Alex
    raw_transcript_span: There's just the one inn. The Smoker's Rest is a tavern on the lowest terrace, built half on stilts over the water.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
