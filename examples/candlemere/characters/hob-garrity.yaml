schema_version: 1
entity: Hob Garrity
category: characters
slug: hob-garrity
summary: A dwarf mead brewer who owns the Smoker's Rest.
created_by_ingest: demo-session
facts:
  - id: f-e9a3e584b7
    text: Hob Garrity is a dwarf who owns the Smoker's Rest and brews the strongest mead in the valley.
    about:
      - locations/the-smokers-rest
    relation:
      to: locations/the-smokers-rest
      type: owner
    sets:
      species: dwarf
      occupation: innkeeper
    section: role
    source_id: demo-session
    locator: "0:12:31-0:12:41"
    speaker: Alex
    raw_transcript_span: Behind the bar there's a dwarf with his beard in a net. Hob Garrity owns the Smoker's Rest, and he brews the strongest mead in the valley.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
