schema_version: 1
entity: The Stillglass
category: locations
slug: the-stillglass
summary: The black lake below Candlemere, which has never frozen.
created_by_ingest: demo-session
facts:
  - id: f-f723818a18
    text: The Stillglass is a black, faintly steaming lake that has never frozen, not even in the hardest winter.
    sets:
      type: lake
    source_id: demo-session
    locator: "0:01:55-0:02:10"
    speaker: Alex
    raw_transcript_span: The lake is called the Stillglass, and it has never frozen, not even in the hardest winter. There's snow right up to the edge, and then just flat black water, steaming a little.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
