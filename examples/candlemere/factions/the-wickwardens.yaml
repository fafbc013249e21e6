schema_version: 1
entity: The Wickwardens
category: factions
slug: the-wickwardens
summary: The guild that owns every hive in the valley.
created_by_ingest: demo-session
facts:
  - id: f-23e5592851
    text: The Wickwardens, known by their yellow gloves, are the guild that owns every hive in the valley and sets the price of wax.
    sets:
      type: guild
    importance: 3
    source_id: demo-session
    locator: "0:05:02-0:05:18"
    speaker: Alex
    raw_transcript_span: The Wickwardens are the guild that owns every hive in the valley and sets the price of wax. There's a mayor somewhere, technically, but nobody's asked him anything in years. You can spot the members by their yellow gloves.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
