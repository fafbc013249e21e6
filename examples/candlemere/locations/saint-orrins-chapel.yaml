schema_version: 1
entity: Saint Orrin's Chapel
category: locations
slug: saint-orrins-chapel
created_by_ingest: demo-session
facts:
  - id: f-dfecd4e359
    text: Saint Orrin's Chapel is a half-sunken ruin on an island in the middle of the lake.
    source_id: demo-session
    locator: "0:15:53-0:15:59"
    speaker: Alex
    raw_transcript_span: Saint Orrin's Chapel is a half-sunken ruin on an island in the middle of the lake.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
