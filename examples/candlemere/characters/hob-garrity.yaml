schema_version: 1
entity: Hob Garrity
category: characters
slug: hob-garrity
created_by_ingest: demo-session
facts:
  - id: f-18585e6b39
    text: Hob Garrity owns the Smoker's Rest, and he brews the strongest mead in the valley.
    about:
      - locations/smokers-rest
    relation:
      to: locations/smokers-rest
      type: owner
    section: possessions
    source_id: demo-session
    locator: "0:12:36-0:12:41"
    speaker: Alex
    raw_transcript_span: Hob Garrity owns the Smoker's Rest, and he brews the strongest mead in the valley.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
