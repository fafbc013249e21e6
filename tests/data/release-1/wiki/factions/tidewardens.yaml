schema_version: 1
entity: Tidewardens
category: factions
slug: tidewardens
created_by_ingest: game-1
facts:
  - id: f-93848eed51
    text: The Tidewardens take a silver a boat.
    text_source: The Tidewardens collect one silver from every boat.
    status: trustworthy
    status_before: authoritative
    status_since: game-2
    source_id: game-1
    locator: "0:00:06"
    speaker: GM
    raw_transcript_span: The Tidewardens collect one silver from every boat.
    approved_at: "2026-12-25T13:54:26Z"
    approved_by: auto
    created_by_ingest: game-1
