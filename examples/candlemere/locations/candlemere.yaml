schema_version: 1
entity: Candlemere
category: locations
slug: candlemere
summary: A town of beekeepers on terraces above the Stillglass.
created_by_ingest: demo-session
facts:
  - id: f-739cf2a145
    text: Candlemere is a terraced lakeside beekeeping town of about two thousand people, whose wax candles burn in every temple on the coast.
    sets:
      type: town
      population: about 2,000
    importance: 3
    source_id: demo-session
    locator: "0:01:25-0:01:43"
    speaker: Alex
    raw_transcript_span: Candlemere is a town of beekeepers, built on terraces above a black lake. About two thousand people, and maybe ten times that many hives, all wrapped up in straw for the winter. Candlemere makes its living from wax, and every temple on the coast burns its candles.
    approved_at: "2026-12-25T17:53:44Z"
    approved_by: auto
    created_by_ingest: demo-session
