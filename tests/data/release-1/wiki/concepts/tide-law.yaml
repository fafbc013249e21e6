schema_version: 1
entity: Tide Law
category: concepts
slug: tide-law
activation:
  pinned: true
  priority: 51
  position: 102
created_by_ingest: book-2481dc1bf6
origin:
  source_id: book-2481dc1bf6
  entry: "2"
facts:
  - id: f-5540bd6a2d
    text: The tide owns the beach.
    source_id: book-2481dc1bf6
    approved_at: "2026-12-25T13:54:27Z"
    created_by_ingest: book-2481dc1bf6
