schema_version: 1
entity: Saint Orrin's Chapel
category: locations
slug: saint-orrins-chapel
summary: A half-sunken ruin on an island in the Stillglass.
created_by_ingest: demo-session
facts:
  - id: f-2941ded292
    text: Saint Orrin's Chapel is a half-sunken ruin on an island in the Stillglass, reached by a foot-wide stone causeway.
    about:
      - locations/the-stillglass
    relation:
      to: locations/the-stillglass
      type: located in
    sets:
      type: ruined chapel
    source_id: demo-session
    locator: "0:15:53-0:16:05"
    speaker: Alex
    raw_transcript_span: Saint Orrin's Chapel is a half-sunken ruin on an island in the middle of the lake. You reach it by a stone causeway, about a foot wide, with no rail.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
