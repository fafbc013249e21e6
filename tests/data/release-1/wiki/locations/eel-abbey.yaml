schema_version: 1
entity: Eel Abbey
category: locations
slug: eel-abbey
created_by_ingest: notes-3e339f8c9b
origin:
  source_id: notes-3e339f8c9b
  entry: Places/Eel Abbey
facts:
  - id: f-ba9a2fe240
    text: Eel Abbey floods twice a day.
    source_id: notes-3e339f8c9b
    approved_at: "2026-12-25T13:54:27Z"
    created_by_ingest: notes-3e339f8c9b
