schema_version: 1
entity: Winter Queen
category: characters
slug: winter-queen
created_by_ingest: demo-session
facts:
  - id: f-e8759252fd
    text: The Winter Queen is the mother of all bees, and she sleeps at the bottom of the Stillglass.
    about:
      - locations/stillglass
    section: relationships
    status: hearsay
    status_reason: said by a character
    source_id: demo-session
    locator: "0:18:27-0:18:41"
    speaker: Alex
    raw_transcript_span: He says, "The Winter Queen is the mother of all bees, and she sleeps at the bottom of the Stillglass.
    approved_at: "2026-12-25T07:36:25Z"
    approved_by: auto
    created_by_ingest: demo-session
